//! Cuts out of a project's prose whatever may be private and says little about the project.
//!
//! It cuts far more freely than `redact`, whose results people read, and leaves no mark.

use regex::Captures;

use super::pattern::regex;
use crate::redact::{looks_random, redact, switches};
use crate::text;

/// More than product names such as `Wav2Vec2` have.
const SWITCHES_OF_A_PASSWORD: usize = 5;

/// In lower case. Case is ignored only in ASCII, so a word that begins otherwise lacks its first letter.
macro_rules! password_words {
    () => {
        "password|passwort|passwd|passphrase|passcode|credential|kennwort|wachtwoord|senha|mot de passe|contraseña\
         |hasło|ароль|密码|密碼|口令|パスワード|비밀번호"
    };
}

/// A word for "password", with whose it is: `Password`, `DB_PASS (staging)`, `credentials for the admin`.
macro_rules! label {
    () => {
        concat!(
            concat!("(?i-u:(?:", password_words!(), r")s?|(?:\b|_|db|pg)(?:pass|pwd?))"),
            r#"["'`]*(?: ?[(（][^)）\n]*[)）]| (?:for|of|to|für|de|para)(?: [^ \n|:]+){1,4}?)? ?"#
        )
    };
}

/// A table's cell or a heading of a few words that ends in a label.
macro_rules! title {
    () => {
        concat!(r"(?:[^ \n|:]+ ){0,2}[^ \n|:]*", label!())
    };
}

/// `prose` has a line for each paragraph, item or row, a blank line after each paragraph, list or table, and single
/// spaces. Cells end in `|`, and inline code is in backticks. The result has no blank line and no backtick.
pub fn removed(prose: &str, max_chars: usize) -> String {
    let mut prose = redact(prose);
    if let Some((end, _)) = prose.char_indices().nth(2 * max_chars) {
        // Not within a word, whose end may be what gives it away.
        prose.truncate(prose[..end].trim_end_matches(|c: char| c.is_ascii_graphic()).len());
    }
    let prose = without_literals(&without_passwords(&prose)).replace('`', "");
    let lines = prose.lines().map(|line| text::one_line(line.trim_matches([' ', '|'])));
    let lines: Vec<_> = lines.filter(|line| line.contains(char::is_alphabetic)).collect();
    text::clip(&lines.join("\n"), max_chars).into_owned()
}

/// Keeps each label, which may be the project's subject, and cuts the passage that it introduces.
fn without_passwords(prose: &str) -> String {
    // Spares most runs the compilation of the patterns, which takes as long as the rest of a summary.
    let lower = prose.to_ascii_lowercase();
    let ends_word = |(start, word): (usize, &str)| {
        !lower[start + word.len()..].trim_start_matches('s').starts_with(|c: char| c.is_ascii_lowercase())
    };
    if !concat!(password_words!(), "|pass|pw|pwd|login").split('|').any(|word| lower.match_indices(word).any(ends_word))
    {
        return prose.to_owned();
    }
    let below = regex!(concat!(
        // A cell: the rest of the table.
        concat!(r"((?:^|\| ?)", title!(), r")\|.*(?:\n+.*\|.*)*"),
        // A heading, or a label with nothing after it: the rest of the list, or the next block.
        concat!(r"|(\n\n", title!(), r"\n\n|\n", label!(), r"\n|", label!(), r"(?:is ?)?[:：]\n+)(?:.+\n?)*"),
    ));
    let beside = regex!(concat!(
        // A description, as in "pass: the password manager": nothing.
        concat!("(", label!(), r"[:–—-] (?:[Aa]n?|[Tt]he) [A-Za-z])"),
        // A value: the rest of the line.
        concat!(r"|((?:", label!(), r"|\b[Ll]ogin ?)`?)(?:[:：=]| [–—→-]>? ).*"),
        // A statement: the rest of the sentence.
        concat!(r"|(", label!(), r#")(?: (?:is|are|was|ist|est|es|defaults to)[ :]| ["'“`]|[是为為は]).*?(\. |。|$)"#),
    ));
    beside.replace_all(&below.replace_all(prose, "$1$2"), "$1$2$3$4").into_owned()
}

/// Addresses, absolute paths, a command's options, assigned values and words that look drawn at random.
fn without_literals(prose: &str) -> String {
    let literal = regex!(concat!(
        r"[!-~]*(?:://|\bwww\.|\?[!-~]+=|[0-9A-Za-z!#$%&*]@\w)[^ \n]*",
        r#"|(^|[ "'`(\[<:,[^\x00-\x7f]])(?:~|[A-Za-z]:)?[/\\]+[^ \n/\\`]+[/\\][^ \n]*"#,
        // What follows these two options is a package or a module.
        r"|( -[gm] )",
        r#"|[ `]--?[A-Za-z][^ \n`]*(?: (?:"[^"\n]*"|'[^'\n]*'|[^ \n|-][^ \n]*))?"#,
        r#"|(?:(\w)=|([A-Z0-9]) = )(?:"[^"\n]*"|'[^'\n]*'|[^ \n]+)"#,
    ));
    let prose = literal.replace_all(prose, "$1$2$3$4");
    let unless_random = |found: &Captures| {
        let word = &found[0];
        let is_part_number = !word.contains(|c: char| c.is_ascii_lowercase());
        let is_random = switches(word) >= SWITCHES_OF_A_PASSWORD && looks_random(word) && !is_part_number;
        if is_random { "" } else { word }.to_owned()
    };
    regex!(r"[0-9A-Za-z!#$%&*^]{7,}").replace_all(&prose, unless_random).into_owned()
}
