//! A key-value server on tokio, whose back ends are plugins.
//!
//! ```sh
//! cargo build -p storage-server -p storage-memory -p storage-disk
//! target/debug/storage-server examples/storage/settings.toml 127.0.0.1:7000
//! ```
//!
//! It answers one line with one line: `put STORE KEY VALUE`, `get STORE KEY`, or `stores`.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use muster::Import;
use muster_host::{Host, Settings, Sources};
use storage_api::{Job, Runtime, Store};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;

type Stores = BTreeMap<String, Import<dyn Store>>;

struct Tokio(Handle);

impl Runtime for Tokio {
    async fn unblock(&self, job: Job) -> muster::Result<Option<String>> {
        self.0.spawn_blocking(move || job.call()).await.map_err(muster::Error::new)?
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("info"));
    let [_, settings, address] = &Vec::from_iter(std::env::args())[..] else {
        bail!("write `storage-server SETTINGS ADDRESS`");
    };
    let program = std::env::current_exe()?;
    let library = |name| program.with_file_name(format!("{DLL_PREFIX}storage_{name}{DLL_SUFFIX}"));

    let host = Host::new();
    host.provide::<dyn Runtime>(Arc::new(Tokio(Handle::current())))?;
    let plugins = Sources::new().paths(["memory", "disk"].map(library));
    // SAFETY: the plugins are built with the server.
    unsafe { host.load(plugins.settings(Settings::read(settings)?)) }?;
    let stores =
        host.providers()?.into_iter().map(|store| (Import::provider(&store).into(), store));
    let stores = Arc::new(stores.collect::<Stores>());

    let listener = TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        tokio::select! {
            client = listener.accept() => drop(tokio::spawn(serve(client?.0, stores.clone()))),
            signal = tokio::signal::ctrl_c() => return Ok(signal?),
        }
    }
}

async fn serve(client: TcpStream, stores: Arc<Stores>) -> Result<()> {
    let (requests, mut replies) = client.into_split();
    let mut requests = BufReader::new(requests).lines();
    while let Some(request) = requests.next_line().await? {
        let reply =
            answer(&request, &stores).await.unwrap_or_else(|error| format!("error: {error}"));
        replies.write_all((reply + "\n").as_bytes()).await?;
    }
    Ok(())
}

async fn answer(request: &str, stores: &Stores) -> Result<String> {
    let store = |name| stores.get(name).context("there is no such store");
    Ok(match Vec::from_iter(request.splitn(4, ' '))[..] {
        ["stores"] => Vec::from_iter(stores.keys().cloned()).join(" "),
        ["get", name, key] => store(name)?.get(key).await?.context("there is no such key")?,
        ["put", name, key, value] => {
            store(name)?.put(key, value.into()).await.map(|()| "ok".into())?
        }
        _ => bail!("write `put STORE KEY VALUE`, `get STORE KEY` or `stores`"),
    })
}
