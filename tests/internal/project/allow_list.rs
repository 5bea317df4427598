//! Which words of a project's prose reach a model.

use super::*;

/// Each holds the password `dragon`, which is an ordinary word and is sent wherever it is harmless.
const PASSWORDS: &[&str] = &[
    "The password is dragon.",
    "The password on staging is `Dragon2026!`",
    "The admin password was set to dragon.",
    "Use dragon as the password.",
    "Use dragon (e.g. as the password).",
    "Type dragon at the prompt. That is the password.",
    "Type dragon at the prompt.\n\nThe word above is the password.",
    "Need the password? It is dragon.",
    "The password changed last week. We now use dragon on every machine.",
    "Password for admin: dragon",
    "**Password** (staging): dragon",
    "Pass**word** for the whole team is dragon",
    "Password - dragon",
    "Password:\ndragon",
    "Password:\n\n`dragon`",
    "Password\n\ndragon",
    "The password is:\n\n> dragon",
    "password: correct horse dragon",
    "p@ssword for the whole team is dragon",
    "The pass word for the team is dragon",
    "The passphrase is blue dragon river",
    "The passcode to the door is dragon",
    "user admin pass dragon",
    "Pass: dragon",
    "pw dragon",
    "The pwd for the site is dragon",
    "Our creds are admin and dragon",
    "The PIN for the door is dragon",
    "The shared secret is dragon",
    "The key is dragon",
    "The access code is dragon",
    "The magic word is dragon",
    "Unlock the vault with dragon",
    "- Passwords:\n  - admin: first\n  - the other one is dragon",
    "## Test credentials\n\n- admin / dragon",
    "## Credentials\n\nThese are for the whole team.\n\n- admin / dragon",
    "## Credentials\n\n### Staging\n\nEveryone on the team should use dragon there.",
    "## Test accounts\n\n1. admin dragon",
    "| User | Password |\n|-|-|\n| admin | first |\n| guest | dragon |",
    "| Who | What |\n|-|-|\n| boss | dragon |",
    "<table>\n<tr>\n<th>Test password</th>\n</tr>\n\n<tr><td>dragon</td></tr></table>",
    "<dl><dt>Password</dt><dd>dragon</dd></dl>",
    "<details><summary>Password</summary>\n\ndragon\n\n</details>",
    "Login: admin / dragon",
    "username/password: admin / dragon",
    "sign in as admin with dragon",
    "Log in as `admin` with `dragon`.",
    "Log into the site with admin and dragon",
    "Everyone signs in with dragon",
    "Connect as root with dragon",
    "The default user is admin, with dragon",
    "Authenticate with dragon",
    "Open https://example.com/login and use admin with dragon",
    "Just use admin - dragon for now",
    "Type dragon to get in",
    "Type dragon when prompted",
    "Just use boss / dragon for now",
    "Just use boss@example.com with dragon for now",
    "Just use admin:dragon for now",
    "Just use admin/dragon for now",
    "Just type \"dragon\" when you are asked",
    "Just type `blue dragon river` when you are asked",
    "Just type Dragon! when you are asked",
    "Just type dragon42 or 42dragon or dragon_2 or #dragon or dRaGoN when you are asked for it by the site",
    "Just type correct-horse-dragon when you are asked",
    "Run `mysql -u root -pdragon` or curl -u a:dragon localhost",
    "Use root:dragon@10.0.0.5:3306 or scott/dragon@db",
    "DBPASS=dragon",
    "DBPASS = dragon",
    "REDIS_PW: dragon",
    "Staging: dragon",
    "Staging:\n\ndragon",
    "🔑 dragon",
    "Das Passwort lautet dragon",
    "Adminkennwort: dragon",
    "La contraseña es dragon",
    "Mot de passe : dragon",
    "A senha é dragon",
    "Het wachtwoord is dragon",
    "Hasło to dragon",
    "Mật khẩu là dragon",
    "Pasahitza honakoa dugu dragon",
    "Cyfrinair: dragon",
    "密码是 dragon",
    "默认密码为dragon，请修改。",
    "## 测试账号\n\n- 管理员 dragon",
    "パスワードはdragonです",
    "비밀번호는 dragon입니다",
    "Пароль: dragon",
    "Пароль от стенда такой\n\ndragon",
    "Ο κωδικός είναι dragon",
    "كلمة المرور هي dragon",
    "पासवर्ड dragon है",
];

fn sent_of(readme: &str) -> String {
    sent(&Summary { name: "shop".into(), ..summary_of(&[("README.md", readme)]) }, 600)
}

#[test]
fn a_password_is_not_sent_however_it_is_written() {
    assert!(sent_of("A game about a dragon.").contains("dragon"));
    let mut leaks = Vec::new();
    for passage in PASSWORDS {
        let prose = format!("# Shop\n\nSells tea.\n\n{passage}\n\nUses Flask.");
        let package = serde_json::json!({ "description": passage }).to_string();
        let description = ("package.json", if passage.contains('\n') { "{}" } else { &package });
        let text = sent(&summary_of(&[("README.md", &prose), ("AGENTS.md", &prose), description]), 600);
        if text.to_lowercase().contains("dragon") || !text.contains("Sells tea.") || !text.contains("Flask") {
            leaks.push(format!("{passage:?} gave {text:?}"));
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn a_password_in_another_script_is_not_sent() {
    for (passage, secret) in
        [("密码是芝麻开门", "芝麻"), ("Пароль от стенда зима", "зима"), ("Введите Зима2026 в поле", "Зима")]
    {
        assert!(!sent_of(passage).contains(secret), "{passage}");
    }
}

#[test]
fn addresses_numbers_and_unknown_words_are_dropped_whole() {
    for private in [
        "db.corp.internal:5432",
        "redis.corp.internal",
        "build-server",
        "10.0.0.5",
        "fe80::1",
        "+1 (415) 555-0134",
        "１３８００１３８０００",
        "/srv/clients/big",
        r"\\files\share",
        "clients/big/plan.md",
        "Phoenix2026",
        "Phoenix#",
        "/docker",
        "Phoenix2026!",
        "Xk9pLm2qZ",
        "swordfish",
        "Jane Kowalski",
        "пример.рф",
    ] {
        let text = sent_of(&format!("You can always ask for help at {private} during the day."));
        assert!(text.ends_with("\nREADME: You can always ask for help at during the day."), "{private} gave {text}");
    }
}

#[test]
fn a_sentence_about_a_login_keeps_only_its_technologies() {
    for (passage, kept) in [
        ("Render pass: built on wgpu", "wgpu"),
        ("Login: Keycloak with OIDC", "Keycloak, OIDC"),
        ("all checks must pass: Ruff, mypy", "Ruff, mypy"),
        ("pass: the password manager for teams, built with Tauri", "Tauri"),
        ("Password hashing with argon2id, and OAuth2 login for React Native", "argon2id, OAuth2, React Native"),
    ] {
        let text = sent_of(passage);
        assert!(text.ends_with(&format!("\nREADME: {kept}.\nDocs mention: {kept}")), "{text}");
    }
}

#[test]
fn technologies_dependencies_skills_words_and_other_scripts_are_sent() {
    let prose = "A self-hosted shop in C++, C# and Next.js, with React/Vue, zxcvbn and Frobnitz. It's fast. \
        Магазин чая. 基于React的商店，支持搜索。";
    let summary = summary_of(&[("README.md", prose), ("requirements.txt", "zxcvbn")]);
    let text = sent(&summary, 600);
    assert!(text.contains(&format!("\nREADME: {prose}\n")), "{text}");
}

#[test]
fn only_the_readmes_opening_goes_as_prose() {
    let readme = format!("{}\n\nNext, the river is stored in PostgreSQL.", "It sells green tea. ".repeat(25));
    let summary = summary_of(&[("README.md", &readme), ("AGENTS.md", "The ocean is about machine learning.")]);
    let text = sent(&summary, 600);
    assert!(text.ends_with("\nREADME: It sells green tea.\nDocs mention: PostgreSQL, machine learning"), "{text}");
    assert!(summary.readme.contains("river") && summary.agent_notes.contains("ocean"));
}

#[test]
fn keywords_and_members_descriptions_pass_the_allow_list() {
    let root = r#"{"keywords": ["tea", "db.corp.internal", "Winter2026", "password", "dragon", "graphql"]}"#;
    let member = r#"{"name": "cart", "description": "The basket. Log in with dragon."}"#;
    let text = sent(&summary_of(&[("package.json", root), ("cart/package.json", member)]), 600);
    for line in ["\nKeywords: tea\n", "\nPackages: cart (The basket.)\n", "\nDocs mention: graphql"] {
        assert!(text.contains(line), "no {line} in {text}");
    }
}
