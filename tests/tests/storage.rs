//! The storage server answers from each of its back ends.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use muster_tests::{build, root};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn two_back_ends_and_one_of_them_twice() {
    let program =
        &build(&["-pstorage-server", "-pstorage-memory", "-pstorage-disk"])["storage-server"];
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(program));
    command
        .arg(root().join("examples/storage/settings.toml"))
        .arg("127.0.0.1:0")
        .env_remove("RUST_LOG");
    let mut server = Server(
        command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
    );
    let log = BufReader::new(server.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(log.ends_with("archive::storage_disk] keeping files in data/archive"), "{log}");

    let greeting = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut client = TcpStream::connect(greeting.strip_prefix("listening on ").unwrap()).unwrap();
    let mut replies = BufReader::new(client.try_clone().unwrap()).lines();
    let exchanges = [
        ("stores", "archive hot memory"),
        ("put hot ../k first", "ok"),
        ("put hot ../k two words", "ok"),
        ("get hot ../k", "two words"),
        ("get archive ../k", "error: there is no such key"),
        ("put archive k first", "ok"),
        (
            "put archive k second",
            "error: `storage.store.put` of module `archive` failed: the key has a value already",
        ),
        ("put memory a 1", "ok"),
        ("put memory b 2", "ok"),
        (
            "put memory c 3",
            "error: `storage.store.put` of module `memory` failed: it is full at 2 keys",
        ),
        ("get memory b", "2"),
    ];
    for (request, reply) in exchanges {
        client.write_all(format!("{request}\r\n").as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), reply, "{request}");
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("data/archive/6b")).unwrap(), "first");
}
