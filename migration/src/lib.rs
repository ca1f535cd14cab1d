//! Holdco's schema, as an append-only list of steps. A released step is never edited.
//!
//! One SQL text serves both databases, so a step keeps to the types that they share: `uuid`, `text`, `bigint`,
//! `boolean` and `bytea`. Only what each database stores in its own way, such as the search index, has two texts.

/// One change to the schema. Its place in [`STEPS`], counted from 1, is the version that it leads to.
pub struct Step {
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

impl Step {
    const fn shared(sql: &'static str) -> Self {
        Self { sqlite: sql, postgres: sql }
    }
}

pub const STEPS: &[Step] = &[
    Step::shared(include_str!("../sql/001_core.sql")),
    Step {
        sqlite: include_str!("../sql/002_search.sqlite.sql"),
        postgres: include_str!("../sql/002_search.postgres.sql"),
    },
    Step::shared(include_str!("../sql/003_skills.sql")),
    Step::shared(include_str!("../sql/004_people.sql")),
    Step::shared(include_str!("../sql/005_routines.sql")),
    Step::shared(include_str!("../sql/006_teamwork.sql")),
    Step::shared(include_str!("../sql/007_notifications.sql")),
    Step::shared(include_str!("../sql/008_gateway.sql")),
    Step::shared(include_str!("../sql/009_workspaces.sql")),
    Step::shared(include_str!("../sql/010_planning.sql")),
    Step::shared(include_str!("../sql/011_servers.sql")),
    Step::shared(include_str!("../sql/012_runners.sql")),
    Step::shared(include_str!("../sql/013_plugins.sql")),
    Step::shared(include_str!("../sql/014_scale.sql")),
    Step::shared(include_str!("../sql/015_conversation_age.sql")),
    Step::shared(include_str!("../sql/016_tree_costs.sql")),
    Step { sqlite: include_str!("../sql/017_clustered_totals.sqlite.sql"), postgres: "" },
    Step::shared(include_str!("../sql/018_inbox_rounds.sql")),
    Step::shared(include_str!("../sql/019_loose_files.sql")),
];
