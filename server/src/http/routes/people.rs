use super::prelude::*;
use crate::domain::{
    directory::{self, Directory},
    people::{
        self, Member,
        invitations::{self, IssuedInvitation, NewInvitation},
    },
    plugins::offers,
};
use crate::plugins;

routes! { "People":
    /// Get a company's agents and people, and the size of the caller's inbox
    GET "/companies/{companyId}/directory" Person => get_directory;
    /// List a company's people
    GET "/companies/{companyId}/members" Member => list_members;
    /// Change a person's role
    ///
    /// Only an owner makes or changes an owner. A new viewer's open issues lose their assignee.
    PATCH "/companies/{companyId}/members/{userId}" Board => update_member;
    /// Remove a person from a company, and take their open issues from them
    DELETE "/companies/{companyId}/members/{userId}" Board => remove_member;
    /// Leave a company
    POST "/companies/{companyId}/leave" Person => leave_company;
    /// List the invitations that can still be used
    GET "/companies/{companyId}/invitations" Board => list_invitations;
    /// Make a link with which one person can join, within 7 days
    POST "/companies/{companyId}/invitations" Board => create_invitation;
    /// Revoke an invitation
    DELETE "/invitations/{invitationId}" Board => revoke_invitation;
}

#[apply(input)]
struct RoleChange {
    role: Role,
}

async fn get_directory(caller: Caller, InCompany(company): InCompany) -> Result<Json<Directory>> {
    let slots = offers::slots(company, &plugins::enabled_in(&caller.app, company).await?);
    directory::of(caller.db(), company, caller.user()?, slots).await.map(Json)
}

async fn list_members(caller: Caller, InCompany(company): InCompany) -> Result<Vec<Member>> {
    people::list(caller.db(), caller.actor, company).await
}

async fn update_member(
    caller: Caller,
    InCompany(company): InCompany,
    Path(user): Path<UserId>,
    Body(RoleChange { role }): Body<RoleChange>,
) -> Result<Json<Member>> {
    caller.write(company, async move |tx| people::set_role(tx, user, role).await).await.map(Json)
}

async fn remove_member(caller: Caller, InCompany(company): InCompany, Path(user): Path<UserId>) -> Result<Json<Done>> {
    caller.write(company, async move |tx| people::remove(tx, user).await).await.map(|()| DONE)
}

async fn leave_company(caller: Caller, company: InCompany) -> Result<Json<Done>> {
    let user = caller.user()?;
    remove_member(caller, company, Path(user)).await
}

async fn list_invitations(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<invitation::Model>> {
    paging.newest_first(caller.db(), invitations::open(company, caller.db().now())).await
}

async fn create_invitation(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewInvitation>,
) -> Result<Created<IssuedInvitation>> {
    let (inviter, url) = (creator.caller.user()?, creator.caller.app.public_url().to_owned());
    creator.create(company, async move |tx| invitations::create(tx, inviter, &url, new).await).await
}

async fn revoke_invitation(caller: Caller, Found(invitation): Found<invitation::Model>) -> Result<Json<Done>> {
    caller.write(invitation.company_id, async move |tx| invitations::revoke(tx, invitation.id).await).await?;
    Ok(DONE)
}
