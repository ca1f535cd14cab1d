//! Splits a notes file into notes: one for each list item or paragraph, with what is indented or fenced below it.

use holdco_entities::NoteKind;

const LONGEST_SUBJECT: usize = 120;
const LONGEST_NOTE: usize = 2000;

#[derive(Default)]
struct Reader {
    notes: Vec<(NoteKind, String)>,
    /// What the latest heading says of the notes below it: their kind, or their subject.
    kind: Option<NoteKind>,
    subject: Option<String>,
    is_subject_used: bool,
    /// Whether the latest note stands below the latest heading, and so may go on.
    is_open: bool,
}

pub fn notes_in(text: &str) -> Vec<(NoteKind, String)> {
    let lines = || text.lines().map(str::trim_end);
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines().filter(|line| !line.is_empty()).map(indent_of).min().unwrap_or_default();
    let (mut reader, mut is_fenced, mut follows_gap) = (Reader::default(), false, false);
    for line in lines().map(|line| line.get(margin..).unwrap_or_default()) {
        let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if is_fenced || is_fence || indent_of(line) > 0 {
            reader.go_on(line, follows_gap);
        } else if line.chars().all(|character| "-=*_ ".contains(character)) {
            follows_gap = true;
            continue;
        } else if let Some(heading) = heading(line) {
            reader.turn_to(heading);
        } else if let Some(item) = list_item(line) {
            reader.begin(item);
        } else if follows_gap || labelled(line).is_some() {
            reader.begin(line);
        } else {
            reader.go_on(line, false);
        }
        (is_fenced, follows_gap) = (is_fenced != is_fence, false);
    }
    reader.turn_to("");
    let pieces = |(kind, body): (NoteKind, String)| {
        let characters: Vec<_> = body.trim().chars().collect();
        characters.chunks(LONGEST_NOTE).map(|piece| (kind, String::from_iter(piece))).collect::<Vec<_>>()
    };
    reader.notes.into_iter().flat_map(pieces).filter(|(_, body)| !body.trim().is_empty()).collect()
}

impl Reader {
    fn turn_to(&mut self, heading: &str) {
        // A heading with nothing below it was meant as a note.
        if let Some(subject) = self.subject.take().filter(|_| !self.is_subject_used) {
            self.begin(&subject);
        }
        self.kind = kind_named(heading);
        let is_title = heading.is_empty() || heading.to_lowercase().ends_with("notes");
        self.subject = (self.kind.is_none() && !is_title).then(|| heading.to_owned());
        (self.is_subject_used, self.is_open) = (false, false);
        // A subject is repeated in each note below it.
        if let Some(note) = self.subject.take_if(|subject| subject.len() > LONGEST_SUBJECT) {
            self.begin(&note);
        }
    }

    fn begin(&mut self, line: &str) {
        let whole = self.subject.as_ref().map(|subject| format!("{subject}: {line}"));
        let (label, body) = labelled(line).or_else(|| labelled(whole.as_deref()?)).unzip();
        let body = match (&self.subject, labelled(line)) {
            (Some(subject), Some((_, rest))) => format!("{subject}: {rest}"),
            _ => body.or(whole.as_deref()).unwrap_or(line).to_owned(),
        };
        self.notes.push((label.or(self.kind).unwrap_or(NoteKind::Discovery), body));
        (self.is_subject_used, self.is_open) = (true, true);
    }

    fn go_on(&mut self, line: &str, follows_gap: bool) {
        match self.notes.last_mut().filter(|_| self.is_open) {
            Some((_, body)) => body.extend([if follows_gap { "\n\n" } else { "\n" }, line]),
            None => self.begin(line),
        }
    }
}

/// `## Subject`, or a kind's name on a line of its own, as in `Traps:`.
fn heading(line: &str) -> Option<&str> {
    let marked = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
    marked.or(kind_named(line).map(|_| line)).map(str::trim)
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let rest = match after_number.len() < line.len() {
        true => after_number.strip_prefix(['.', ')']),
        false => line.strip_prefix(['-', '*', '+', '•']),
    };
    Some(rest?.strip_prefix(char::is_whitespace)?.trim_start())
}

/// `Trap: text`, perhaps with the label in bold.
fn labelled(line: &str) -> Option<(NoteKind, &str)> {
    let (label, rest) = line.split_once([':', '：'])?;
    let is_bold_open = label.starts_with("**") && !label.ends_with("**");
    let rest = rest.strip_prefix("**").filter(|_| is_bold_open).unwrap_or(rest);
    Some((kind_named(label)?, rest.trim_start()))
}

fn kind_named(name: &str) -> Option<NoteKind> {
    match name.trim_matches(['*', ':', ' ']).to_lowercase().as_str() {
        "trap" | "traps" | "gotcha" | "gotchas" => Some(NoteKind::Trap),
        "discovery" | "discoveries" => Some(NoteKind::Discovery),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use NoteKind::*;

    use super::*;

    #[test]
    fn notes_are_found_however_they_are_laid_out() {
        for text in [
            "- Use make.\n- Trap: Port 80 is taken.",
            "# Project notes\n\n* Use make.  \n\n\n* **Trap:** Port 80 is taken.\n",
            "  1. discovery: Use make.\n  2) **TRAP**: Port 80 is taken.",
            "Use make.\n\n---\n\nGotcha: Port 80 is taken.",
            "Use make.\nTrap: Port 80 is taken.",
            "## Discoveries\n•\tUse make.\n## Traps\nPort 80 is taken.\n-\n",
            "Use make.\n\nTraps:\n- Port 80 is taken.",
            "## Use make.\n## Trap: Port 80 is taken.",
        ] {
            assert_eq!(notes_in(text), [(Discovery, "Use make.".into()), (Trap, "Port 80 is taken.".into())], "{text}");
        }
    }

    #[test]
    fn a_note_keeps_its_subject_its_details_and_its_code() {
        let text = "## Tests\n- Run them so:\n\n```sh\n# all\n\n- make\n```\n- Trap: Slow,\nvery.\n  - Be patient.";
        let expected = [
            (Discovery, "Tests: Run them so:\n\n```sh\n# all\n\n- make\n```".to_owned()),
            (Trap, "Tests: Slow,\nvery.\n  - Be patient.".to_owned()),
        ];
        assert_eq!(notes_in(text), expected);
    }

    #[test]
    fn a_long_note_is_divided_and_not_cut() {
        let text = "é".repeat(LONGEST_NOTE + 1);
        assert_eq!(notes_in(&text), [(Discovery, "é".repeat(LONGEST_NOTE)), (Discovery, "é".into())]);
    }

    #[test]
    fn a_long_heading_is_not_repeated() {
        let file = format!("# {}\n{}", "long ".repeat(100), "- item\n".repeat(1000));
        assert!(notes_in(&file).iter().map(|(_, body)| body.len()).sum::<usize>() < file.len());
    }
}
