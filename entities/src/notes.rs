//! What those who work on a project have found out about it.

pub mod project_note {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "project_notes")]
    #[schema(as = ProjectNote)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: NoteId,
        pub company_id: CompanyId,
        pub project_id: ProjectId,
        pub kind: NoteKind,
        pub body: String,
        /// The issue on which it was learnt.
        pub issue_id: Option<IssueId>,
        pub author_agent_id: Option<AgentId>,
        pub author_user_id: Option<UserId>,
        pub created_by_run_id: Option<RunId>,
        /// Of the words that it was recorded with. An edit leaves it, so that the old words do not come back.
        #[serde(skip)]
        pub fingerprint: i64,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(NoteId, "note");
}

/// In an issue's workspace.
pub const NOTES_FILE: &str = ".holdco/notes.md";

/// What a run left in its notes file.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotesFile {
    #[default]
    Absent,
    /// Its text, with the run's secrets masked.
    Read(String),
    /// Why it was not read.
    Refused(String),
}
