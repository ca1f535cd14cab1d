//! The skills in `skills/`, which every company has.

use std::sync::LazyLock;

use super::content::{Content, MAIN_FILE};

/// What a new agent is given.
pub const DEFAULT: [&str; 4] = ["holdco-heartbeat", "holdco-hire", "holdco-memory", "holdco-plan"];

const TEXTS: [&str; 6] = [
    include_str!("../../../../skills/holdco-board/SKILL.md"),
    include_str!("../../../../skills/holdco-heartbeat/SKILL.md"),
    include_str!("../../../../skills/holdco-hire/SKILL.md"),
    include_str!("../../../../skills/holdco-memory/SKILL.md"),
    include_str!("../../../../skills/holdco-plan/SKILL.md"),
    include_str!("../../../../skills/holdco-plugin/SKILL.md"),
];

pub fn all() -> &'static [Content] {
    static ALL: LazyLock<[Content; TEXTS.len()]> = LazyLock::new(|| {
        TEXTS
            .map(|text| Content::new([(MAIN_FILE.into(), text.into())].into(), None).expect("a bundled skill is valid"))
    });
    &*ALL
}

pub fn named(name: &str) -> Option<&'static Content> {
    all().iter().find(|skill| skill.name == name)
}
