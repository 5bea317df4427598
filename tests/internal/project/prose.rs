//! What is kept of a README and of AGENTS.md.

use super::*;

#[test]
fn markdown_keeps_only_its_words() {
    let readme = "<h1 align=center>Tides &amp; <img src=logo.png></h1><!-- a > b -->\n\n\
        [![coverage](https://example.com/badge.svg?token=A1B2C3)](https://example.com)\n\n\
        - [Usage](#usage)\n- [Flask](https://example.com)\n\n\
        Predicts **tides**\nwith `numpy`, see [usage](#usage) https://example.com/docs\n\n\
        ```sh\npip install tides\n```\n\n\
        ## 📝 License\n\nMIT\n\n### Fonts\n\nOFL\n\n## Usage\n\nRun it.\n\n## Contributing\n\nPlease do.";
    let expected = "Tides &\nFlask\nPredicts tides with `numpy`, see usage\nUsage\nRun it.";
    assert_eq!(summary_of(&[("readme.md", readme)]).readme, expected);
}

#[test]
fn other_formats_keep_only_their_words() {
    let rst = "=====\nTides\n=====\n\n|ci| |docs|\n\n.. |ci| image:: ci.svg\n   :alt: CI\n\n\
        Uses `NumPy <https://example.com>`_\n\n.. code:: sh\n\n   pip install tides\n";
    let adoc = "= Tides\n:toc:\n\nimage:ci.svg[CI]\n\nUses NumPy\n\n[source,sh]\n----\npip install tides\n----\n";
    for (name, text) in [("README.rst", rst), ("README.adoc", adoc), ("README", "Tides\r\rUses NumPy")] {
        assert_eq!(summary_of(&[(name, text)]).readme, "Tides\nUses NumPy", "{name}");
    }
}

#[test]
fn no_kind_of_code_block_is_kept() {
    for (name, code) in [
        ("README.md", "<details>\n<summary></summary>\n```sh\nfirst\n\nsecond\n```\n</details>"),
        ("README.md", "<div><code>\nfirst\n\nsecond\n</code></div>"),
        ("README.md", "<table><tr><td><PRE><code>first</code>\n\nsecond</PRE></td></tr></table>"),
        ("README.md", ">>> first()\nsecond"),
        ("README.rst", ">>> first(\n...     second)\nthird"),
        ("README.org", "  #+BEGIN_EXAMPLE\nfirst\n\nsecond\n  #+END_EXAMPLE"),
        ("README.adoc", "[source,sh]\n------\nfirst\n----\n\nsecond\n------"),
        ("README.adoc", "[source,sh]\nfirst\nsecond"),
    ] {
        let readme = summary_of(&[(name, &format!("Tides\n-----\n\n{code}\n\nUses NumPy"))]).readme;
        assert_eq!(readme, "Tides\nUses NumPy", "{code}");
    }
}

#[test]
fn addresses_and_absolute_paths_are_cut() {
    let text = r"See /home/alice/acme `C:\Users\alice` ~/clients/acme wiki.example/x?id=1 https://a.example me@a.example \
        src/app/main.ts and TCP/IP/DNS";
    let text = text.replace("\\\n", "");
    let package = serde_json::json!({ "description": text }).to_string();
    let summary = summary_of(&[("AGENTS.md", &text), ("package.json", &package)]);
    assert_eq!(summary.agent_notes, "See @ src/app/main.ts and TCP/IP/DNS");
    assert_eq!(summary.manifests[0].description, summary.agent_notes);
}

#[test]
fn the_plain_readme_at_the_root_comes_first() {
    let files = [("README.md", "潮汐预报工具"), ("README.en.md", "Tides"), ("docs/README.md", "Docs"), ("a.c", "")];
    let readmes = [0, 1, 2, 3].map(|first| summary_of(&files[first..]).readme);
    assert_eq!(readmes, ["潮汐预报工具", "Tides", "Docs", ""]);
}

#[test]
fn the_context_file_is_the_one_that_pi_loads() {
    let files = [("AGENTS.override.md", "Use *pixi*."), ("AGENTS.md", "Use uv."), ("CLAUDE.md", "Use pip.")];
    let roots = [0, 1, 2, 3].map(|first| folder(&files[first..]));
    assert_eq!(roots.each_ref().map(|it| summarise(it.path()).agent_notes), ["Use pixi.", "Use uv.", "Use pip.", ""]);
    assert_eq!(roots.each_ref().map(|it| agent_notes(it.path())), ["Use *pixi*.", "Use uv.", "Use pip.", ""]);
    assert_eq!(summary_of(&[("AGENTS.override.md", ""), ("AGENTS.md", "Use uv.")]).agent_notes, "");
}

#[test]
fn a_project_is_empty_until_there_is_something_to_judge() {
    let paperwork = [
        (".git/HEAD", ""),
        (".gitignore", "*.log"),
        (".pi/settings.json", "{}"),
        (".vscode/settings.json", "{}"),
        ("LICENSE", "MIT"),
        ("README.md", "# New shop\n\nComing soon."),
    ];
    assert!(summary_of(&paperwork[..1]).is_empty() && summary_of(&paperwork).is_empty());
    let plan =
        "A shop for loose tea, which we will write in Rust, with PostgreSQL for the orders and Stripe for payments.";
    for file in [("main.py", ""), ("package.json", "{}"), ("README.md", plan), ("AGENTS.md", plan)] {
        assert!(!summary_of(&[&paperwork[..], &[file]].concat()).is_empty(), "{file:?}");
    }
}
