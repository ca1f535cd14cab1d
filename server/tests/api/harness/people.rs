//! People other than the instance's owner.

use std::ops::Deref;

use serde_json::json;

use super::{Client, Company, Reply, text};

pub const PASSWORD: &str = "correct horse battery";

/// Calls the API as their browser would.
#[derive(Clone)]
pub struct Person {
    pub id: String,
    pub email: String,
    client: Client,
}

impl Deref for Person {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Person {
    /// Whoever `reply` has signed in.
    pub fn signed_in_by(reply: Reply, nobody: &Client) -> Self {
        let cookie = reply.header("set-cookie").and_then(|cookie| cookie.split(';').next()).map(str::to_owned);
        let user = &reply.ok()["user"];
        let client = nobody.with_header("cookie", &cookie.unwrap()).with_header("origin", &nobody.origin());
        Self { id: text(&user["id"]).to_owned(), email: text(&user["email"]).to_owned(), client }
    }
}

/// The token in a link to the dashboard.
pub fn token_in(url: &serde_json::Value) -> String {
    text(url).split_once("#token=").unwrap().1.to_owned()
}

impl Company {
    /// Invites someone, who joins. The same name is the same account in every company.
    pub async fn person(&self, name: &str, role: &str) -> Person {
        let invited_as = if role == "owner" { "admin" } else { role };
        let invitation = self.post(format!("{self}/invitations"), json!({ "role": invited_as })).await;
        let email = format!("{}@example.com", name.to_lowercase());
        let joining =
            json!({ "token": token_in(&invitation["url"]), "name": name, "email": email, "password": PASSWORD });
        let person = Person::signed_in_by(self.world.nobody.try_post("/auth/join", joining).await, &self.world.nobody);
        self.patch(self.member(&person), json!({ "role": role })).await;
        person
    }

    /// The path of a person's membership.
    pub fn member(&self, person: &Person) -> String {
        format!("{self}/members/{}", person.id)
    }
}
