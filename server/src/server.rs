//! Starts and stops a whole server: store, heartbeat and routes.

use std::{
    fs::{self, File},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use actix_web::dev::ServerHandle;
use anyhow::Context;
use holdco_adapters::Supervisor;
use holdco_entities::CompanyId;
use tokio::{
    net::TcpSocket,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    app::App,
    clock::Clock,
    data_dir::{LocalCredential, write_private},
    domain::{
        identity::{self, NewToken},
        input::Name,
        people::accounts,
        runs::servers,
        snapshots,
    },
    heartbeat::Heartbeat,
    http,
    machine::Machine,
    sandbox,
    settings::Settings,
    store::{Actor, Store},
};

const DRAIN_CHECK: Duration = Duration::from_millis(200);

pub struct Server {
    pub app: Arc<App>,
    pub heartbeat: Heartbeat,
    http: ServerHandle,
    metrics: Option<ServerHandle>,
    data_dir_lock: File,
}

impl Server {
    /// Returns once requests are answered. `program` is the `holdco` binary, which supervises each run.
    pub async fn start(mut settings: Settings, clock: Clock, program: PathBuf) -> anyhow::Result<Self> {
        let data_dir_lock = settings.data_dir.claim()?;
        let address = SocketAddr::new(settings.host, settings.port);
        let socket = bind(address).with_context(|| format!("cannot listen on {address}; --port picks another port"))?;
        let for_metrics = |address| bind(address).with_context(|| format!("cannot listen on {address} for metrics"));
        let metrics_socket = settings.metrics_address.map(for_metrics).transpose()?;
        sandbox::guard_postgres(&mut settings).await?;
        if let Some(obstacle) = settings.sandbox.obstacle() {
            tracing::warn!("Local runs will wait. {obstacle}");
        }
        let supervisor =
            Supervisor { program, lock_file: settings.data_dir.supervisor_lock(), sandbox: settings.sandbox.clone() };
        let machine = Machine::new(settings.data_dir.clone(), supervisor);
        let (store, signals) = Store::open(settings, clock).await?;
        snapshots::discard_unfinished(&store).await.context("cannot remove an unfinished import")?;
        let owner =
            store.write(Actor::System, CompanyId::INSTANCE, async |tx| accounts::ensure_owner(tx).await).await?.id;
        let local_url = local_url(socket.local_addr()?);
        let app = Arc::new(App {
            store,
            owner,
            local_url,
            runners: Default::default(),
            machine,
            stopping: CancellationToken::new(),
            draining: CancellationToken::new(),
            dispatcher_ended: CancellationToken::new(),
            newest_backup: Default::default(),
            transfers: Default::default(),
            merge_due: Default::default(),
            plugins: crate::plugins::Host::new(tokio::runtime::Handle::current()),
            backup_failure: Default::default(),
        });
        keep_local_credential(&app).await.context("cannot store the CLI's credential")?;
        let heartbeat = Heartbeat::start(app.clone(), signals).await?;
        crate::plugins::start(&app).await.context("cannot start the plugins")?;
        let http = http::serve(app.clone(), socket.listen(2048)?.into_std()?)?;
        let serve_metrics = |socket: TcpSocket| http::serve_metrics(app.clone(), socket.listen(64)?.into_std()?);
        let metrics = metrics_socket.map(serve_metrics).transpose()?;
        Ok(Self { app, heartbeat, http, metrics, data_dir_lock })
    }

    /// A one-time link that signs the owner in, for as long as they have no password.
    pub async fn first_sign_in_link(&self) -> anyhow::Result<Option<String>> {
        if accounts::get(self.app.db(), self.app.owner).await?.password_hash.is_some() {
            return Ok(None);
        }
        let (app, owner) = (&self.app, self.app.owner);
        if app.db().cluster().others().await?.is_empty() {
            return Ok(Some(http::new_sign_in_link(app, Actor::System, owner).await?));
        }
        // The link that another server has printed may be the one that the owner is about to use.
        let add = async move |tx: &mut _| identity::add_sign_in_link(tx, owner).await;
        Ok(Some(http::sign_in_url(app, &app.store.write(Actor::System, CompanyId::INSTANCE, add).await?)))
    }

    /// Takes no more runs, and waits up to `drain_seconds` for its own to end. Requests are answered meanwhile.
    pub async fn drain(&self) {
        let db = self.app.db();
        self.app.draining.cancel();
        db.cluster().drain();
        let idle = async {
            // The first pause lets a run that was just being started show.
            loop {
                sleep(DRAIN_CHECK).await;
                if db.exists(servers::executing_here(db)).await.is_ok_and(|is_busy| !is_busy) {
                    break;
                }
            }
        };
        timeout(Duration::from_secs(self.app.settings().drain_seconds.into()), idle).await.ok();
    }

    /// Stops the runs, leaving a wake for each, and answers the requests that are under way.
    pub async fn stop(self) {
        self.app.stopping.cancel();
        self.heartbeat.stopped().await;
        self.app.plugins.stopped().await;
        self.http.stop(true).await;
        if let Some(metrics) = self.metrics {
            metrics.stop(false).await;
        }
        self.app.store.close().await;
        // Closing the file is not enough while a child that was just forked still has a copy of it.
        if let Err(error) = self.data_dir_lock.unlock() {
            tracing::warn!(%error, "cannot release the data folder");
        }
    }
}

fn bind(address: SocketAddr) -> std::io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    Ok(socket)
}

fn local_url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}")
}

async fn keep_local_credential(app: &App) -> anyhow::Result<()> {
    let (path, owner) = (app.settings().data_dir.local_credential(), app.owner);
    let stored = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<LocalCredential>(&bytes).ok());
    let token = match stored {
        Some(stored) if identity::valid_credential(app.db(), &stored.token).await?.is_some() => {
            if stored.url == app.local_url {
                return Ok(());
            }
            stored.token
        }
        _ => {
            let new = NewToken { name: Some(Some(Name("Local CLI".into()))), expires_at: Some(None) };
            let issue = async move |tx: &mut _| identity::issue_token(tx, owner, new).await;
            app.store.write(Actor::System, CompanyId::INSTANCE, issue).await?.token
        }
    };
    Ok(write_private(&path, &serde_json::to_vec(&LocalCredential { url: app.local_url.clone(), token })?)?)
}
