//! Email, through the board's SMTP server.

use holdco_adapters::outbound;
use lettre::{
    message::{
        Mailbox, MessageBuilder,
        header::{ContentType, HeaderName, HeaderValue},
    },
    transport::smtp::{
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, TlsParameters},
        extension::ClientId,
    },
};
use url::Url;

use super::{connection::Connection, notice::Notice, payloads};
use crate::domain::prelude::*;

const MOST_RECIPIENTS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encryption {
    FromTheStart,
    StartTls,
    None,
}

pub struct Relay {
    host: String,
    port: u16,
    encryption: Encryption,
    credentials: Option<Credentials>,
}

impl Relay {
    pub fn of(connection: &Connection) -> Result<Self> {
        let misshapen = || {
            Error::invalid(
                "url",
                "must be like smtp://host:587 or smtps://host:465, with `username` and `password` apart",
            )
        };
        let url = Url::parse(&connection.url).map_err(|_| misshapen())?;
        if url.authority().contains('@') || !matches!(url.path(), "" | "/") {
            return Err(misshapen());
        }
        // Only under a web scheme is the host parsed, so that every spelling of an address is known for what it is.
        let on_the_web = outbound::parse(&format!("http://{}/", url.host_str().ok_or_else(misshapen)?));
        let on_the_web = on_the_web.map_err(|problem| Error::invalid("url", problem))?;
        let is_local = outbound::is_loopback(&on_the_web);
        let (encryption, usual_port) = match (url.scheme(), url.query()) {
            ("smtps", None) => (Encryption::FromTheStart, 465),
            ("smtp", None) if url.port() == Some(465) => (Encryption::FromTheStart, 465),
            ("smtp", None) if is_local => (Encryption::None, 25),
            ("smtp", None | Some("tls=required")) => (Encryption::StartTls, 587),
            ("smtp", Some("tls=none")) => (Encryption::None, 25),
            _ => return Err(misshapen()),
        };
        let credentials = match (connection.username.clone(), connection.password.clone()) {
            (None, None) => None,
            (None, Some(_)) => return Err(Error::invalid("username", "is required with a password")),
            (Some(_), None) => return Err(Error::invalid("password", "is required with a user name")),
            _ if encryption == Encryption::None && !is_local => {
                return Err(Error::invalid("password", "is never sent to another machine without TLS"));
            }
            (Some(username), Some(password)) => Some(Credentials::new(username, password)),
        };
        let host = on_the_web.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        Ok(Self { host, port: url.port().unwrap_or(usual_port), encryption, credentials })
    }

    async fn hand_over(&self, message: &lettre::Message) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let addresses = outbound::resolve(&self.host, self.port).await?;
        let (name, tls) = (ClientId::default(), || TlsParameters::new(self.host.clone()));
        let wrapper = (self.encryption == Encryption::FromTheStart).then(tls).transpose()?;
        let mut server = AsyncSmtpConnection::connect_tokio1(addresses.as_slice(), None, &name, wrapper, None).await?;
        if self.encryption == Encryption::StartTls {
            server.starttls(tls()?, &name).await?;
        }
        if let Some(credentials) = &self.credentials {
            server.auth(DEFAULT_MECHANISMS, credentials).await?;
        }
        server.send(message.envelope(), &message.formatted()).await?;
        // The mail has been accepted, however the goodbye goes.
        tokio::spawn(tokio::time::timeout(super::sending::TIME_LIMIT, async move { server.abort().await }));
        Ok(())
    }
}

/// A message with the destination's sender and recipients.
pub fn addressed(destination: &destination::Model) -> Result<MessageBuilder> {
    let mailbox = |field: &str, text: &str| {
        let parsed = text.trim().parse::<Mailbox>().ok().filter(|_| !text.trim().contains(char::is_control));
        parsed.ok_or_else(|| Error::invalid(field, format!("{text:?} is not one address, such as name@example.com")))
    };
    let mut message =
        lettre::Message::builder().from(mailbox("mailFrom", required("mailFrom", destination.mail_from.as_deref())?)?);
    if !(1..=MOST_RECIPIENTS).contains(&destination.mail_to.len()) {
        return Err(Error::invalid("mailTo", format!("must have from 1 to {MOST_RECIPIENTS} addresses")));
    }
    for recipient in destination.mail_to.iter() {
        message = message.to(mailbox("mailTo", recipient)?);
    }
    Ok(message)
}

pub async fn send(destination: &destination::Model, connection: &Connection, notice: &Notice) -> Result<(), String> {
    let relay = Relay::of(connection).map_err(|error| error.message)?;
    let (subject, body) = payloads::mail(notice);
    let message = addressed(destination)
        .map_err(|error| error.message)?
        .subject(subject)
        .message_id(Some(format!("<{}.{}@holdco>", notice.id, destination.id)))
        .raw_header(HeaderValue::new(HeaderName::new_from_ascii_str("Auto-Submitted"), "auto-generated".into()))
        .raw_header(HeaderValue::new(HeaderName::new_from_ascii_str("MIME-Version"), "1.0".into()))
        .header(ContentType::TEXT_PLAIN)
        .body(body)
        .map_err(|error| error.to_string())?;
    relay.hand_over(&message).await.map_err(|error| format!("The mail was not sent: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relay(url: &str, signs_in: bool) -> Result<Relay> {
        let mut connection = Connection::default();
        connection.url = url.into();
        (connection.username, connection.password) = signs_in.then(|| ("ann".into(), "secret".into())).unzip();
        Relay::of(&connection)
    }

    #[test]
    fn mail_that_leaves_the_machine_is_encrypted_unless_the_url_says_not() {
        for (url, encryption, port) in [
            ("smtp://mail.example.com", Encryption::StartTls, 587),
            ("smtp://mail.example.com:25/", Encryption::StartTls, 25),
            ("smtp://mail.example.com:465", Encryption::FromTheStart, 465),
            ("smtps://mail.example.com", Encryption::FromTheStart, 465),
            ("smtp://relay?tls=none", Encryption::None, 25),
            ("smtp://[::1]:1025", Encryption::None, 1025),
            ("smtp://localhost?tls=required", Encryption::StartTls, 587),
        ] {
            assert_eq!(
                relay(url, false).map(|relay| (relay.encryption, relay.port)).unwrap(),
                (encryption, port),
                "{url}"
            );
        }
    }

    #[test]
    fn a_password_does_not_cross_the_network_in_the_clear() {
        assert!(relay("smtp://relay?tls=none", true).is_err());
        assert!(relay("smtp://localhost", true).is_ok());
    }
}
