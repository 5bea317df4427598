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
