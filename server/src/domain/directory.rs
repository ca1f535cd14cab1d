//! Everyone whom a page can name, and where its reader stands, in one reply.

use super::{
    agents::{self, Agent},
    inbox,
    people::{self, Member},
    plugins::offers::PluginSlot,
    prelude::*,
    squads,
};

#[apply(view)]
pub struct Directory {
    /// With the terminated, whose names history still needs.
    pub agents: Vec<Agent>,
    pub members: Vec<Member>,
    pub squads: Vec<squad::Model>,
    /// The caller.
    pub user_id: UserId,
    /// How many issues in the caller's inbox have unread news, up to 100.
    pub unread_count: usize,
    /// What the company's plugins add to its pages.
    pub plugin_slots: Vec<PluginSlot>,
}

pub async fn of(db: &Db, company: CompanyId, user_id: UserId, plugin_slots: Vec<PluginSlot>) -> Result<Directory> {
    let reader = Actor::User(user_id);
    let agents = agent::Entity::find().filter(agent::Column::CompanyId.eq(company)).order_by_asc(agent::Column::Id);
    Ok(Directory {
        agents: agents::show_all(db, reader, company, db.all(agents).await?).await?,
        members: people::list(db, reader, company).await?,
        squads: db.all(squads::of(company).order_by_asc(squad::Column::UrlKey)).await?,
        user_id,
        plugin_slots,
        unread_count: inbox::count_unread(db, company, user_id).await?,
    })
}
