//! Splits a file that Git left in conflict into the two files that were merged.

/// The text of each side, or `None` if the file has no conflict markers.
pub fn sides(text: &str) -> Option<[String; 2]> {
    let run_of = |line: &str| line.bytes().take_while(|byte| line.as_bytes()[0] == *byte).count();
    // A conflict inside the common ancestor has longer markers.
    let marker_length = run_of(text.lines().find(|line| line.starts_with("<<<<<<<"))?);
    let mut sides = [String::new(), String::new()];
    let mut belongs_to = [true, true];
    for line in text.split_inclusive('\n') {
        match line.get(..7).filter(|_| run_of(line) == marker_length) {
            Some("<<<<<<<") => belongs_to = [true, false],
            // The common ancestor, which some conflict styles show.
            Some("|||||||") => belongs_to = [false, false],
            Some("=======") => belongs_to = [false, true],
            Some(">>>>>>>") => belongs_to = [true, true],
            _ => sides.iter_mut().zip(belongs_to).filter(|(_, has)| *has).for_each(|(side, _)| side.push_str(line)),
        }
    }
    Some(sides)
}
