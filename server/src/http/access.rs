//! Who may call a route, and which companies a caller reaches through it.

use actix_web::http::Method;
use holdco_entities::{CompanyId, Role, membership, runner};

use crate::{
    app::App,
    domain::people,
    error::{Error, Result},
    store::Actor,
};

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    /// Anyone, with no credential.
    Open,
    /// The company's people and agents. A viewer only reads.
    Member,
    Agent,
    /// A runner, with its own token, which no other route takes.
    Runner,
    /// Any person, for what is their own, such as their password or inbox.
    Person,
    /// The company's people, viewers aside.
    Teammate,
    /// The company's admins and owners.
    Board,
    /// The company's owners.
    Owner,
    /// Whoever set the server up.
    Instance,
}

/// A caller whom a route has let in.
pub struct Pass {
    pub actor: Actor,
    /// The role that a person needs in the company that the request turns out to be about.
    pub needed: Role,
    reach: Reach,
}

enum Reach {
    Everything,
    Own(CompanyId),
    Runner(Box<runner::Model>),
    Memberships(Vec<membership::Model>),
}

impl Pass {
    pub async fn issue(app: &App, actor: Actor, access: Access, method: &Method) -> Result<Self> {
        let needed = match access {
            Access::Member if method.is_safe() => Role::Viewer,
            Access::Open | Access::Agent | Access::Runner | Access::Person => Role::Viewer,
            Access::Member | Access::Teammate => Role::Member,
            Access::Board => Role::Admin,
            Access::Owner | Access::Instance => Role::Owner,
        };
        let reach = match (actor, access) {
            (Actor::Agent { company_id, .. }, Access::Member | Access::Agent) => Reach::Own(company_id),
            (Actor::Agent { .. }, Access::Board | Access::Owner | Access::Instance) => {
                return Err(Error::forbidden("Board access required. Ask for this through an approval."));
            }
            (Actor::Agent { .. } | Actor::System | Actor::Plugin(_), _) => {
                return Err(Error::forbidden("This route is for people."));
            }
            (Actor::User(_), Access::Agent) => {
                return Err(Error::unauthenticated("This route is for agents. Send an agent key or a run token."));
            }
            (Actor::User(user), _) if user == app.owner => Reach::Everything,
            (Actor::User(_), Access::Instance) => {
                return Err(Error::forbidden("Only the owner of this server may do this."));
            }
            (Actor::User(user), _) => {
                let memberships = app.db().all(people::all_of(user)).await?;
                // All that can be asked of a route that names no company.
                if access != Access::Person {
                    people::require_role(memberships.iter().map(|membership| membership.role).max(), needed)?;
                }
                Reach::Memberships(memberships)
            }
        };
        Ok(Self { actor, needed, reach })
    }

    pub fn of_runner(runner: runner::Model) -> Self {
        Self { actor: Actor::System, needed: Role::Viewer, reach: Reach::Runner(runner.into()) }
    }

    pub fn runner(&self) -> Option<&runner::Model> {
        if let Reach::Runner(runner) = &self.reach { Some(runner) } else { None }
    }

    /// Whether the caller belongs to the company. One who does, in too low a role, is refused.
    pub fn reaches(&self, company: CompanyId) -> Result<bool> {
        match &self.reach {
            Reach::Everything => Ok(true),
            Reach::Own(own) => Ok(*own == company),
            Reach::Runner(_) => Ok(false),
            Reach::Memberships(all) => match all.iter().find(|membership| membership.company_id == company) {
                Some(membership) => people::require_role(Some(membership.role), self.needed).map(|()| true),
                None => Ok(false),
            },
        }
    }

    pub fn require(&self, company: CompanyId) -> Result<()> {
        match self.reaches(company)? {
            true => Ok(()),
            false if self.actor.is_agent() => {
                Err(Error::forbidden("That is not your company. Use $PAPERCLIP_COMPANY_ID."))
            }
            false => people::require_role(None, self.needed),
        }
    }
}
