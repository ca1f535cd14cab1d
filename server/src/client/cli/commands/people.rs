use holdco_entities::{NoticeKind, Role, SubscriptionState};

use super::prelude::*;

const INVITATION: Lookup =
    Lookup::new("invitation", "invitationId").listed("/companies/{companyId}/invitations", &["email"]);
const ROW: Columns = &["name", "email", "role", "joined=joinedAt"];

pub fn commands() -> Vec<Command> {
    let member = "/companies/{companyId}/members/{userId}";
    let people = [
        get("list", "List the company's people", "/companies/{companyId}/members").shows(ROW),
        post("invite", "Print a link with which one person can join", "/companies/{companyId}/invitations")
            .args([
                option("role", "Their role [default: member]").one_of::<Role>(),
                option("email", "The only address that may use the link"),
            ])
            .shows_text("url"),
        list("invitations", "List the invitations that are open", "/companies/{companyId}/invitations").shows(&[
            "id",
            "email",
            "role",
            "expires=expiresAt",
        ]),
        delete("uninvite", "Revoke an invitation", "/invitations/{invitationId}").on(&INVITATION),
        patch("role", "Change someone's role", member)
            .on(&PERSON)
            .args([positional("role", "The new role").one_of::<Role>()])
            .shows(ROW),
        delete("remove", "Remove someone from the company", member).on(&PERSON).asks_first(),
        post("reset-password", "Drop someone's password, and print a link for a new one", "/password-resets")
            .args([positional("email", "Their address [default: the server's owner]").optional()])
            .shows_text("url"),
    ];
    let inbox = [
        list("list", "List the issues that have news for you", "/companies/{companyId}/inbox")
            .args([switch("unread", "Only what you have not read")])
            .shows(&[
                "issue=issue.identifier",
                "news=notice.kind",
                "unread=unreadCount",
                "when=notifiedAt",
                "title=issue.title",
            ]),
        post("read", "Mark an issue read", "/issues/{issueId}/read").on(&ISSUE),
        post("read-all", "Mark everything read", "/companies/{companyId}/inbox/read"),
        put("subscribe", "Follow or mute an issue", "/issues/{issueId}/subscription")
            .on(&ISSUE)
            .args([positional("state", "What you want of it").one_of::<SubscriptionState>().or("following")])
            .shows(&["state"]),
        put("mute", "Choose the kinds of news that you do not get", "/companies/{companyId}/inbox/settings")
            .with(json!({ "mutedKinds": [] }))
            .args([positional("kinds", "All that are to be muted")
                .field("mutedKinds")
                .one_of::<NoticeKind>()
                .many()
                .optional()])
            .shows(&["muted=mutedKinds"]),
    ];
    vec![
        group("person", "The company's people, and their roles", people),
        group("news", "Your inbox: mentions, assignments and the issues that you follow", inbox),
    ]
}
