//! One caller's piece of work: the company that it is in, and the ids that its names stand for.

use std::sync::OnceLock;

use serde_json::Value;
use uuid::Uuid;

use super::{
    api::{Api, plain, segment},
    failure::{Kind, Result},
    lookup::{AGENT, COMPANY, Lookup},
};

/// Stands for the calling agent.
pub const ME: &str = "me";
const COMPANY_IN_PATH: &str = "{companyId}";

pub struct Session {
    pub api: Api,
    /// The company that was asked for, by name or id.
    pub chosen_company: Option<String>,
    /// The company to use when nothing else says which.
    pub usual_company: Option<String>,
    /// The path of the first record that was named. Its company is the one meant.
    subject: OnceLock<String>,
    company: OnceLock<String>,
}

impl Session {
    pub fn new(api: Api, chosen_company: Option<String>, usual_company: Option<String>) -> Self {
        Self { api, chosen_company, usual_company, subject: OnceLock::new(), company: OnceLock::new() }
    }

    /// The calling agent, or `None` for a person. Fails if the token is neither's.
    pub async fn agent(&self) -> Result<Option<Value>> {
        match self.api.get("/agents/me").await {
            Err(refusal) if refusal.kind == Kind::Auth => self.api.get("/companies?limit=1").await.map(|_| None),
            agent => agent.map(Some),
        }
    }

    pub async fn company(&self) -> Result<&str> {
        if let Some(known) = self.company.get() {
            return Ok(known);
        }
        let id = match (&self.chosen_company, self.subject.get(), &self.usual_company) {
            (None, Some(subject), _) => plain(&self.api.get(subject).await?["companyId"]),
            (Some(id), ..) | (.., Some(id)) if is_id(id) => id.clone(),
            (Some(name), ..) | (.., Some(name)) => COMPANY.pick(&self.companies().await?, name)?,
            (None, None, None) => only_company(&self.companies().await?)?,
        };
        Ok(self.company.get_or_init(|| id))
    }

    /// Saves a look-up when a reply has said which company it is from.
    pub fn learn_company(&self, record: &Value) {
        if let Some(id) = record["companyId"].as_str() {
            self.company.get_or_init(|| id.to_owned());
        }
    }

    pub async fn companies(&self) -> Result<Vec<Value>> {
        match self.api.all("/companies").await {
            Err(refusal) if refusal.kind == Kind::Auth => {
                let me = self.api.get("/agents/me").await.map_err(|_| refusal)?;
                Ok(vec![self.api.get(&format!("/companies/{}", plain(&me["companyId"]))).await?])
            }
            companies => companies,
        }
    }

    /// Fills `{companyId}` in.
    pub async fn in_company(&self, path: &str) -> Result<String> {
        match path.contains(COMPANY_IN_PATH) {
            true => Ok(path.replace(COMPANY_IN_PATH, self.company().await?)),
            false => Ok(path.to_owned()),
        }
    }

    /// Fills each `{name}` in with that field, which it takes out of `fields`.
    pub async fn fill(&self, template: &str, fields: &mut Value) -> Result<String> {
        let mut path = template.to_owned();
        for name in Vec::from_iter(path_parameters(template)) {
            let value = match fields.as_object_mut().and_then(|fields| fields.remove(name)) {
                None | Some(Value::Null) if name == COMPANY.parameter => self.company().await?.to_owned(),
                given => plain(&given.unwrap_or_default()),
            };
            // A URL drops these, which would leave the path of another record.
            if ["", ".", ".."].contains(&value.as_str()) {
                return Err(Kind::Invalid.because(format!("{name} is required, and `{value}` names nothing.")));
            }
            path = path.replace(&format!("{{{name}}}"), &segment(&value));
        }
        Ok(path)
    }

    /// Notes a record that the caller named, in case the company has to be worked out from it.
    pub fn mention(&self, lookup: &Lookup, name: &str) {
        if let Some(home) = lookup.home.filter(|_| is_id(name) || lookup.list.is_none()) {
            self.subject.get_or_init(|| format!("{home}/{}", segment(name)));
        }
    }

    /// What a path can name the record by.
    pub async fn handle(&self, lookup: &Lookup, name: &str) -> Result<String> {
        if lookup.list.is_some() { self.id(lookup, name).await } else { Ok(name.trim().to_owned()) }
    }

    /// Puts ids in the place of a name, or of a list of them.
    pub async fn ids(&self, lookup: &Lookup, names: &Value) -> Result<Value> {
        match names {
            Value::String(name) => Ok(self.id(lookup, name).await?.into()),
            Value::Array(names) => {
                let mut ids = Vec::new();
                for name in names {
                    ids.push(self.id(lookup, &plain(name)).await?);
                }
                Ok(ids.into())
            }
            other => Ok(other.clone()),
        }
    }

    pub async fn id(&self, lookup: &Lookup, name: &str) -> Result<String> {
        let name = name.trim();
        match (lookup.list, lookup.home) {
            _ if name.is_empty() => Err(Kind::Invalid.because(format!("The name of the {} is empty.", lookup.noun))),
            _ if is_id(name) => Ok(name.to_owned()),
            _ if name == ME && *lookup == AGENT => {
                let me = self.agent().await?.map(|me| plain(&me["id"]));
                me.ok_or_else(|| Kind::Invalid.because("You are not signed in as an agent, so name one."))
            }
            _ if *lookup == COMPANY => lookup.pick(&self.companies().await?, name),
            (Some(list), _) => lookup.pick(&self.api.all(&self.in_company(list).await?).await?, name),
            (None, Some(home)) => Ok(plain(&self.api.get(&format!("{home}/{}", segment(name))).await?["id"])),
            (None, None) => Ok(name.to_owned()),
        }
    }
}

pub fn path_parameters(template: &str) -> impl Iterator<Item = &str> {
    template.split('/').filter_map(|segment| segment.strip_circumfix('{', '}'))
}

fn is_id(text: &str) -> bool {
    Uuid::try_parse(text).is_ok()
}

fn only_company(companies: &[Value]) -> Result<String> {
    let in_use: Vec<_> = companies.iter().filter(|company| company["status"] != "archived").collect();
    match (&in_use[..], companies) {
        (&[company], _) | (_, [company]) => Ok(plain(&company["id"])),
        (_, []) => Err(Kind::NotFound.because("There is no company yet. `holdco company starters` lists ready-made ones, and `holdco company create NAME` makes an empty one.")),
        _ => Err(Kind::Invalid.because(format!(
            "Say which company, with --company or `holdco company use` (companyId in a tool). {}",
            COMPANY.choices(companies)
        ))),
    }
}
