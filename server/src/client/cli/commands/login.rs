use super::prelude::*;
use crate::client::{
    api::Api,
    cli::{
        connection::LOCAL,
        profiles::{Profile, Profiles},
    },
    session::Session,
};

const TOKEN: Lookup = Lookup::new("token", "keyId");

pub fn commands() -> Vec<Command> {
    let name = || [positional("name", "The profile's name")];
    let profiles = [
        custom("list", "List the profiles", show),
        custom("use", "Make a profile the default; `local` is the server on this machine", choose).args(name()),
        custom("remove", "Forget a profile. Its token stays valid until it is revoked", remove).args(name()),
    ];
    let tokens = [
        get("list", "List your tokens", "/board-tokens").shows(&[
            "id",
            "name",
            "created=createdAt",
            "expires=expiresAt",
            "revoked=revokedAt",
        ]),
        post("create", "Print a new token, which is shown only once", "/board-tokens")
            .args([
                positional("name", "What it is for"),
                option("expires-at", "The date when it stops working [default: in 90 days]").or_none(),
            ])
            .shows_text("token"),
        delete("revoke", "Revoke a token", "/board-tokens/{keyId}").on(&TOKEN),
    ];
    vec![
        custom("login", "Save a server and a token as the default profile", login).args([
            positional("url", "The server, like https://holdco.example.com"),
            secret("token", "the token"),
            option("name", "The profile's name").or("default"),
        ]),
        group("profile", "The servers that you have signed in to", profiles),
        group("token", "Board tokens, for programs and other machines", tokens),
        post("sign-in-link", "Print a link that signs you in to the dashboard once", "/auth/sign-in-links")
            .shows_text("url"),
    ]
}

async fn login(call: Call) -> Result<()> {
    let [url, token, name] = ["url", "token", "name"].map(|name| plain(call.value(name)).trim().to_owned());
    if name == LOCAL {
        return Err(Kind::Invalid.because("`local` is the server on this machine. Choose another name."));
    }
    let (mut profiles, session) = (Profiles::load()?, Session::new(Api::new(&url, &token, None)?, None, None));
    let who = session.agent().await?.map_or_else(|| "the board".into(), |agent| plain(&agent["name"]));
    let url = session.api.server_url().to_owned();
    let signed_in = json!({ "profile": name, "url": url, "as": who });
    profiles.profiles.insert(name.clone(), Profile { url, token });
    profiles.default = Some(name);
    profiles.save()?;
    call.show_as(View::Fields(&["profile", "url", "as"]), &signed_in).await
}

async fn show(call: Call) -> Result<()> {
    let Profiles { default, profiles, .. } = Profiles::load()?;
    let default = default.unwrap_or_else(|| LOCAL.into());
    let saved = profiles.iter().map(|(name, profile)| (name.as_str(), Some(&profile.url)));
    let rows = [(LOCAL, None)].into_iter().chain(saved);
    let rows = rows.map(|(name, url)| json!({ "name": name, "default": name == default, "url": url }));
    call.show_as(View::Fields(&["name", "default", "url"]), &rows.collect::<Value>()).await
}

async fn choose(call: Call) -> Result<()> {
    let (mut profiles, name) = (Profiles::load()?, plain(call.value("name")));
    if name != LOCAL {
        profiles.get(&name)?;
    }
    profiles.default = Some(name).filter(|name| name != LOCAL);
    profiles.save()?;
    show(call).await
}

async fn remove(call: Call) -> Result<()> {
    let (mut profiles, name) = (Profiles::load()?, plain(call.value("name")));
    profiles.get(&name)?;
    profiles.profiles.remove(&name);
    profiles.default.take_if(|default| *default == name);
    profiles.save()?;
    show(call).await
}
