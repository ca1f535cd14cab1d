//! People: their accounts, the companies that they belong to, and their role in each.

pub mod accounts;
pub mod guesses;
pub mod invitations;

use holdco_entities::membership::{Column, Entity, Model};

use super::{issues, prelude::*, squads};

#[apply(view)]
pub struct Member {
    /// The same as `userId`.
    pub id: UserId,
    pub user_id: UserId,
    pub name: String,
    /// Agents see `null`.
    pub email: Option<String>,
    pub role: Role,
    pub is_instance_owner: bool,
    pub joined_at: Timestamp,
}

impl Member {
    fn of(user: user::Model, membership: &Model) -> Self {
        let user::Model { id: user_id, name, email, is_instance_owner, .. } = user;
        Self {
            id: user_id,
            user_id,
            name,
            email,
            is_instance_owner,
            role: membership.role,
            joined_at: membership.created_at,
        }
    }
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

/// A person's memberships.
pub fn all_of(user: UserId) -> Select<Entity> {
    Entity::find().filter(Column::UserId.eq(user))
}

pub async fn role(db: &Db, company: CompanyId, user: UserId) -> Result<Option<Role>> {
    Ok(db.one(Entity::find_by_id((company, user))).await?.map(|membership| membership.role))
}

pub async fn membership(db: &Db, company: CompanyId, user: UserId) -> Result<Model> {
    db.one(Entity::find_by_id((company, user))).await?.ok_or_else(|| Error::not_found("member", user))
}

/// In the order in which they joined.
pub async fn list(db: &Db, reader: Actor, company: CompanyId) -> Result<Vec<Member>> {
    let memberships = db.all(of(company).order_by_asc(Column::CreatedAt).order_by_asc(Column::UserId)).await?;
    let ids = of(company).select_only().column(Column::UserId).into_query();
    let users = db.all(user::Entity::find().filter(user::Column::Id.in_subquery(ids))).await?;
    let show = |membership: &Model| {
        let mut user = users.iter().find(|user| user.id == membership.user_id)?.clone();
        user.email.take_if(|_| reader.is_agent());
        Some(Member::of(user, membership))
    };
    Ok(memberships.iter().filter_map(show).collect())
}

/// Refuses a request whose `field` names someone who cannot work in this company.
pub async fn require_members(tx: &Tx, field: &str, users: &[UserId]) -> Result<()> {
    for user in users {
        if membership(tx, tx.company_id, *user).await.map_err(|error| error.in_field(field))?.role == Role::Viewer {
            let problem = format!("{field}: {} is a viewer, who can only read.", accounts::get(tx, *user).await?.name);
            return Err(Error::broken_rule("viewer", problem));
        }
    }
    Ok(())
}

/// Refuses a person whose role is not enough for what they ask.
pub fn require_role(held: Option<Role>, needed: Role) -> Result<()> {
    let problem = match (held, needed) {
        (Some(held), _) if held >= needed => return Ok(()),
        (None, _) => "You are not a member of that company. Ask one of its admins for an invitation.",
        (_, Role::Owner) => "Only an owner of the company may do this.",
        (_, Role::Admin) => "Board access required. Ask an admin or an owner of the company.",
        (_, Role::Member | Role::Viewer) => "A viewer can only read. Ask an admin to make you a member.",
    };
    Err(Error::forbidden(problem))
}

/// Makes the instance's owner the owner of a new company. That is part of founding it, so it has no row in the log.
pub async fn seat_instance_owner(tx: &Tx) -> Result<()> {
    let owner = accounts::instance_owner(tx).await?.ok_or_else(|| Error::internal("the instance has no owner"))?;
    tx.insert(&draft(tx, owner.id, Role::Owner)).await
}

pub async fn set_role(tx: &mut Tx, user: UserId, role: Role) -> Result<Member> {
    let (user, before) = managed(tx, user).await?;
    require_role(tx.role, role)?;
    let after = Model { role, ..before.clone() };
    if role != before.role {
        tx.save(&before, &after).await?;
        tx.record(Action::MemberUpdated, &user, json!({ "changes": { "role": { "from": before.role, "to": role } } }))?;
        give_up_duties(tx, user.id, Some(role)).await?;
    }
    Ok(Member::of(user, &after))
}

pub async fn remove(tx: &mut Tx, user: UserId) -> Result<()> {
    let (user, membership) = managed(tx, user).await?;
    tx.delete(&membership).await?;
    tx.record(Action::MemberRemoved, &user, json!({ "role": membership.role }))?;
    give_up_duties(tx, user.id, None).await
}

async fn add(tx: &mut Tx, user: &user::Model, role: Role) -> Result<()> {
    tx.insert(&draft(tx, user.id, role)).await?;
    tx.record(Action::MemberAdded, user, json!({ "role": role }))
}

fn draft(tx: &Tx, user_id: UserId, role: Role) -> Model {
    // Above any round of an earlier membership, whose lines are still there.
    let inbox_round = tx.now.millis();
    Model { company_id: tx.company_id, user_id, role, muted_kinds: Stored::default(), created_at: tx.now, inbox_round }
}

/// A member whom the actor may change: nobody above them, and never the one who keeps the company from being orphaned.
async fn managed(tx: &Tx, user: UserId) -> Result<(user::Model, Model)> {
    let (membership, user) = (membership(tx, tx.company_id, user).await?, accounts::get(tx, user).await?);
    require_role(tx.role, membership.role)?;
    if user.is_instance_owner {
        return Err(Error::conflict("instance_owner", "Whoever set the server up is an owner of every company on it."));
    }
    Ok((user, membership))
}

/// Ends what the person's new role no longer allows.
async fn give_up_duties(tx: &mut Tx, user: UserId, role: Option<Role>) -> Result<()> {
    if role < Some(Role::Admin) {
        invitations::revoke_all_from(tx, user).await?;
    }
    if role < Some(Role::Member) {
        issues::unassign_person(tx, user).await?;
        squads::remove_from_all(tx, Worker::User(user)).await?;
    }
    Ok(())
}
