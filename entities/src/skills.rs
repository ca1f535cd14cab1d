//! A company's skills and their files.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Where a skill came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SkillSource {
    /// It ships with Holdco, and cannot be changed.
    Bundled,
    /// It was written through the API.
    Written,
    Archive,
    Folder {
        path: String,
    },
    Git {
        url: String,
        /// What a refresh follows. `null` is the default branch.
        r#ref: Option<String>,
        /// The skill's folder in the repository.
        path: String,
        commit: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SkillFileSummary {
    pub path: String,
    pub byte_size: usize,
}

pub mod skill {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "skills")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: SkillId,
        pub company_id: CompanyId,
        pub name: String,
        pub description: String,
        #[schema(value_type = SkillSource)]
        pub source: Stored<SkillSource>,
        pub content_hash: String,
        /// The `content_hash` that it was imported with.
        pub source_hash: Option<String>,
        #[schema(value_type = Vec<SkillFileSummary>)]
        pub files: Stored<Vec<SkillFileSummary>>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(SkillId, "skill");
}

pub mod skill_file {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "skill_files")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub skill_id: SkillId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub path: String,
        pub content: Vec<u8>,
    }
}
