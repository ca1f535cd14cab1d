//! What an import is asked to do.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::domain::{
    packages::{Parts, source::PackageSource},
    prelude::*,
};

#[apply(input)]
pub struct ImportRequest {
    /// Left out when the package is an archive in the request's body.
    pub source: Option<PackageSource>,
    /// The default is a new company, or the one in the path.
    pub target: Option<ImportTarget>,
    pub include: Option<Parts>,
    pub agents: Option<AgentSelection>,
    /// What to do with a name that the company has already. The default is `rename`.
    pub collision_strategy: Option<CollisionStrategy>,
    /// Other names for agents and projects, by slug.
    pub name_overrides: Option<BTreeMap<String, Name>>,
    /// Only these files of the package.
    pub selected_files: Option<Vec<String>>,
    /// For the agents that name no adapter, or one that this server lacks. The default is `claude_local`.
    pub default_adapter: Option<AdapterChoice>,
    /// By an agent's slug.
    pub adapter_overrides: Option<BTreeMap<String, AdapterChoice>>,
    /// Values for the `envInputs`, under `NAME`, `agent:<slug>:NAME` or `project:<slug>:NAME`.
    pub secret_values: Option<BTreeMap<String, String>>,
    /// Agents and routines always arrive paused, so this changes nothing.
    pub pause_automations: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "mode", rename_all = "snake_case", deny_unknown_fields)]
pub enum ImportTarget {
    #[serde(rename_all = "camelCase")]
    NewCompany { new_company_name: Option<Name> },
    #[serde(rename_all = "camelCase")]
    ExistingCompany { company_id: CompanyId },
}

#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "`all`, or a list of slugs")]
pub enum AgentSelection {
    All(AllAgents),
    Slugs(Vec<String>),
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AllAgents {
    All,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CollisionStrategy {
    Rename,
    Skip,
    Replace,
}

#[apply(input)]
pub struct AdapterChoice {
    pub adapter_type: Name,
    /// Laid over the package's config if that is for the same adapter, and in place of it if not.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub adapter_config: Option<Object>,
}

impl ImportRequest {
    pub fn existing_company(&self) -> Option<CompanyId> {
        match self.target {
            Some(ImportTarget::ExistingCompany { company_id }) => Some(company_id),
            _ => None,
        }
    }

    pub(super) fn parts(&self) -> Parts {
        self.include.unwrap_or_default()
    }

    pub(super) fn strategy(&self) -> CollisionStrategy {
        self.collision_strategy.unwrap_or(CollisionStrategy::Rename)
    }

    pub(super) fn selects_agent(&self, slug: &String) -> bool {
        self.parts().agents && !matches!(&self.agents, Some(AgentSelection::Slugs(slugs)) if !slugs.contains(slug))
    }

    pub(super) fn name_for<'a>(&'a self, slug: &str, packaged: &'a str) -> &'a str {
        self.name_overrides.as_ref().and_then(|names| names.get(slug)).map_or(packaged, |name| &name.0)
    }
}
