use super::values::{catalog, skills};
use crate::policy::patterns::NamePattern;

#[test]
fn what_a_pattern_matches() {
    let catalog = catalog(skills("aws-s3 aws-iam pd[f] powers/plan powers/finish acme/docs/word tools tools/lint a:b"));
    for (pattern, expected) in [
        ("aws-s3", "aws-s3"),
        (" AWS-S3 ", "aws-s3"),
        ("aws", ""),
        ("AWS-*", "aws-s3 aws-iam"),
        ("{gcp,aws}-s?", "aws-s3"),
        ("pd[f]", "pd[f]"),
        ("[", ""),
        ("", ""),
        ("powers", "plan finish"),
        ("powers/", "plan finish"),
        ("powers/*", "plan finish"),
        ("Powers:p*", "plan"),
        ("powers/word", ""),
        ("acme/docs", "word"),
        ("acme/docs/*", "word"),
        ("docs", "word"),
        ("*/*", "plan finish word lint"),
        ("tools", "tools"),
        ("tools/*", "lint"),
        ("a:b", "a:b"),
    ] {
        let pattern = NamePattern::new(pattern, &catalog);
        let matched: Vec<_> = catalog.skills.iter().filter(|it| pattern.matches(it)).map(|it| &*it.name).collect();
        assert_eq!(matched.join(" "), expected, "{:?}", pattern.written);
    }
}
