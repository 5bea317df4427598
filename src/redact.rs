//! Takes secrets out of text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

const MARK: &str = "[redacted]";
/// Bounds how much is searched twice.
const LONGEST_NAME: usize = 200;

/// A secret is the group `secret`, or the whole match, and stays if `confirm` denies it.
struct SecretRule {
    pattern: LazyLock<Regex>,
    /// A cheap test that spares most texts the pattern, and most runs its compilation.
    may_match: fn(&str) -> bool,
    confirm: fn(&Captures) -> bool,
}

macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {
        LazyLock::new(|| Regex::new(concat!($($part),+)).expect("a valid pattern"))
    };
}

static RULES: [SecretRule; 6] = [
    // Private keys, to the end of the text if the block was cut short.
    SecretRule {
        pattern: pattern!(r"(?s)-*BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-*|$)"),
        may_match: |text| text.contains("PRIVATE KEY"),
        confirm: |_| true,
    },
    // Credentials in addresses.
    SecretRule {
        pattern: pattern!(r"://(?<secret>[^ \t\r\n/]+|[^ \t\r\n/:]*:[^ \t\r\n0-9][^ \t\r\n@]*)@"),
        may_match: |text| text.contains("://") && text.contains('@'),
        confirm: |_| true,
    },
    // The same without a scheme, as in a database's connection string.
    SecretRule {
        pattern: pattern!(r"[A-Za-z0-9_]:(?<secret>[^ \t\r\n/:@]+)@[A-Za-z][A-Za-z0-9-]*[.:/(]"),
        may_match: |text| text.contains(':') && text.contains('@'),
        confirm: |_| true,
    },
    // Tokens whose issuers give them a prefix.
    SecretRule {
        pattern: pattern!(
            r"(?-u:\b)(?:(?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|whsec_",
            r"|AKIA|ASIA|AIza|GOCSPX-|ya29\.|SG\.|eyJ|pypi-Ag|shp(?:at|ss|ca)_|do[por]_v1_|hvs\.|AGE-SECRET-KEY-",
            r"|sk-(?:ant|proj|or|svcacct|admin|live|test)-",
            r"|(?<ambiguous>sk-|npm_|hf_|gsk_|xai-|pplx-|r8_|sbp_|lin_api_|dckr_pat_|tvly-|nvapi-))",
            r"(?<body>[A-Za-z0-9_*-][A-Za-z0-9_.*-]{10,}[A-Za-z0-9_-])",
            r"|hooks\.slack\.com/[A-Za-z0-9/]+|discord(?:app)?\.com/api/webhooks/[A-Za-z0-9/_-]+)",
        ),
        may_match: |text| text.len() >= 15,
        confirm: |found| found.name("ambiguous").is_none() || !is_words(&found["body"]),
    },
    // Values given to a name that says "secret".
    SecretRule {
        pattern: pattern!(
            r"(?:密码|密钥|令牌|パスワード|비밀번호|(?i-u:pass(?:word|wd|phrase)|[_-]pass|pwd|secret|token|credential|[_-]auth|authorization|bearer",
            r"|(?:api|access|private|secret|signing|encryption|license|master|account)[ _-]?key|_key))",
            r#"(?:_[A-Za-z0-9_]+|[0-9]+|[A-Z][a-z]+)?["'`*]*(?:(?<assigned>[ \t]*(?:=>|:=|=|：)|[ \t]*:[ \t"'])|[ \t]+is:?[ \t]|[ \t]*[:|]|[ \t])"#,
            r#"[ \t]*(?:(?:Bearer|Basic|Token) )?(?<secret>\[redacted\]|"[^"\n]+"|'[^'\n]+'|[^ \t\r\n]+)"#,
        ),
        may_match: |text| text.contains([' ', '\t', '=', ':', '：']),
        confirm: |found| found.name("assigned").is_some() || is_password_like(&found["secret"]),
    },
    // Anything else that looks drawn at random.
    SecretRule {
        pattern: pattern!(r"[A-Za-z0-9+/_-]{24,}=*"),
        may_match: |text| text.len() >= 24,
        confirm: |found| looks_random(&found[0]),
    },
];

/// `text` with keys, tokens and passwords replaced by `[redacted]`.
pub fn redact(text: &str) -> String {
    RULES.iter().fold(Cow::Borrowed(text), |text, rule| rule.apply(&text).map_or(text, Cow::Owned)).into_owned()
}

/// `text` as one inert line with no secret.
pub fn clean_line(text: &str) -> String {
    redact(&text::one_line(text))
}

impl SecretRule {
    /// `None` if there is nothing to redact.
    fn apply(&self, text: &str) -> Option<String> {
        if !(self.may_match)(text) {
            return None;
        }
        let mut redacted = String::new();
        let (mut copied, mut next) = (0, 0);
        while let Some(found) = self.pattern.captures_at(text, next) {
            let secret = found.name("secret").or(found.get(0))?;
            next = secret.end();
            if (self.confirm)(&found) {
                redacted.extend([&text[copied..secret.start()], MARK]);
                copied = secret.end();
            } else if found.name("secret").is_some() && secret.len() <= LONGEST_NAME {
                // What was taken for a value may be the next name, as in "secret token: x".
                next = secret.start();
            }
        }
        (copied > 0).then(|| redacted + &text[copied..])
    }
}

/// Names such as `hf_hub_download` begin like tokens.
fn is_words(text: &str) -> bool {
    text.split(['-', '_', '.']).all(|word| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn is_password_like(value: &str) -> bool {
    let value = value.trim_end_matches(['.', ',', ';', ')']);
    value.len() >= 6 && value.is_ascii() && value.contains(|c: char| c.is_ascii_digit())
}

/// Random text keeps switching between digits, small letters and capitals; names do so only between words.
fn looks_random(run: &str) -> bool {
    switches(run) * 4 > run.len()
}

fn switches(run: &str) -> usize {
    let is_switch = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a.is_ascii_digit() != b.is_ascii_digit())
    };
    run.as_bytes().windows(2).filter(is_switch).count()
}
