//! What is redacted or cut from a summary.

use super::*;

#[test]
fn known_shapes_are_redacted() {
    for prefix in ["ghp_", "github_pat_", "sk-", "sk-ant-", "sk_live_", "xoxb-", "AKIA", "AIza", "npm_", "eyJ", ""] {
        assert_eq!(redact(&format!("Got {}.", token(prefix))), "Got [redacted].", "{prefix}");
    }
    assert_eq!(redact(&format!("ghp_{}", "x".repeat(36))), "[redacted]");
}

#[test]
fn values_and_credentials_are_redacted() {
    for (text, expected) in [
        ("DB_PASSWORD=swordfish npm start", "DB_PASSWORD=[redacted] npm start"),
        (r#"{"apiKey": "two words", "a": 1}"#, r#"{"apiKey": [redacted], "a": 1}"#),
        ("the secret token: swordfish", "the secret token: [redacted]"),
        ("The password is hunter2.", "The password is [redacted]"),
        ("Authorization: Bearer swordfish", "Authorization: Bearer [redacted]"),
        ("密码：swordfish", "密码：[redacted]"),
        ("postgres://admin:p@ss@db/shop", "postgres://[redacted]@db/shop"),
        ("redis://:a/b@cache", "redis://[redacted]@cache"),
        ("a -----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- b", "a [redacted] b"),
        ("a -----BEGIN PRIVATE KEY-----\nabc", "a [redacted]"),
    ] {
        assert_eq!(redact(text), expected);
        assert_eq!(redact(expected), expected);
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "Auth: Clerk, with password reset and token refresh",
        "Unsupported parameter: 'max_tokens': use max_completion_tokens=500",
        "hf_hub_download sk-learn-pipelines token:generate",
        "Microsoft.AspNetCore.Identity.EntityFrameworkCore 20240131120000_add_oauth2_to_users",
        "http://localhost:3000/@scope/package",
        "Compass: a tool for EURASIA",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn a_labelled_password_is_cut_whatever_it_looks_like() {
    for passage in [
        "| User | Password |\n|-|-|\n| admin | first |\n| guest | swordfish |",
        "<table>\n<tr>\n<th>Test password</th>\n</tr>\n\n<tr><td>swordfish</td></tr></table>",
        "Password for admin: swordfish",
        "**Password** (staging): swordfish",
        "Password - swordfish",
        "Password: swordfishpassword",
        "Password:\nswordfish",
        "Password:\n\n`swordfish`",
        "The password is:\n\n> swordfish",
        "- Passwords:\n  - admin: first\n  - guest: swordfish",
        "## Test credentials\n\n- admin / swordfish",
        "Credentials: a / swordfish",
        "Login: admin / swordfish",
        "username/password: admin / swordfish",
        "password: correct horse swordfish",
        "Log in as `admin` with password `swordfish`.",
        "The admin password was set to swordfish.",
        "Run `mysql -u root -pswordfish` or curl -u a:swordfish localhost",
        "Use root:swordfish@10.0.0.5:3306 or scott/swordfish@db",
        "DBPASS=swordfish",
        "REDIS_PW: swordfish",
        "API_KEY2=swordfish secretValue: swordfish ANY=\"a swordfish\"",
        "Pass: swordfish",
        "Passwort: swordfish\n\nContraseña: swordfish\n\nMot de passe : swordfish",
        "密码是 swordfish",
        "Пароль: swordfish",
        "Type swordfish9kQ2xZ to get in.",
    ] {
        let readme = summary_of(&[("README.md", &format!("# Shop\n\n{passage}\n\nUses Flask."))]).readme;
        assert!(!readme.contains("swordfish") && readme.ends_with("\nUses Flask."), "{passage} gave {readme}");
    }
}

#[test]
fn a_readme_about_passwords_keeps_its_subject() {
    let passages = [
        "Password",
        "pass: the password manager for teams, built with Tauri",
        "Password hashing with argon2id, OAuth2 login, Wav2Vec2 and an STM32F103C8T6",
        "Token parser: reads JWT and PASETO",
        "Password reset: by Resend",
        "Test it with python -m pytest",
    ];
    assert_eq!(summary_of(&[("README.md", &passages.join("\n\n"))]).readme, passages.join("\n"));
}

#[test]
fn none_reaches_the_summary() {
    let key = token("ghp_");
    let package = format!(
        r#"{{"name": "{key}", "description": "{} {key}", "keywords": ["{key}"],
            "scripts": {{"deploy": "deploy --with swordfish", "{key}": ""}},
            "dependencies": {{"ui": "git+https://me:swordfish@example.com/ui.git"}}}}"#,
        "word ".repeat(57)
    );
    let readme = format!("Key `{key}`, gh\u{7}{}\n\n**Password:** swordfish\n\n|Token|hunter22|\n|-|-|", &key[2..]);
    let summary = summary_of(&[
        ("package.json", &package),
        ("README.md", &readme),
        ("AGENTS.md", "Use me:swordfish@db.example.com or postgres://me:swordfish@db"),
        ("requirements.txt", "git+https://me:swordfish@example.com\ngit+https://me:swordfish@example.com/a.git"),
        ("compose.yml", "services: {db: {image: mysql, environment: [ROOT=swordfish]}}"),
        (&format!("keys/{key}.txt"), ""),
    ]);
    let everything = format!("{summary:?}");
    for secret in ["ghp_", "a1B2", "swordfish", "hunter22"] {
        assert!(!everything.contains(secret), "{secret} in {everything}");
    }
    assert!(everything.contains("deploy") && everything.contains("mysql"));
}
