//! Runs cargo, and sorts out what it made.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, BuildScript, Message, MetadataCommand, PackageId};

use crate::graph::Graph;
use crate::{Error, Input, InputKind, Product};

/// Builds what `cargo build` does in the folder of `manifest`. Cargo's own messages go to standard
/// error.
///
/// # Errors
///
/// If the project does not build.
pub fn build(manifest: &Path) -> Result<Vec<Product>, Error> {
    // The folder decides which toolchain and which settings apply.
    let folder = path::absolute(manifest)?.with_file_name("");
    let output = Command::new("cargo")
        .args(["build", "--message-format=json-render-diagnostics"])
        // With LTO an rlib holds only bitcode, whose records cannot be seen.
        .env("CARGO_PROFILE_DEV_LTO", "false")
        .current_dir(&folder)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(Error::Build);
    }
    let mut made = Made::default();
    for message in Message::parse_stream(output.stdout.as_slice()) {
        match message? {
            Message::CompilerArtifact(artifact) => made.add_artifact(artifact),
            Message::BuildScriptExecuted(script) => made.add_static_libraries(&script),
            _ => {}
        }
    }

    let metadata = MetadataCommand::new().current_dir(&folder).exec()?;
    let graph = Graph::new(&metadata);
    made.products.retain(|(package, _)| metadata.workspace_members.contains(package));
    made.products.sort_by(|(_, left), (_, right)| left.path.cmp(&right.path));
    let products = made.products.iter().map(|(package, product)| {
        let inputs = graph.reachable(package).into_iter().flat_map(|(id, chain)| {
            let archives = made.archives.get(id).into_iter().flatten();
            archives.map(move |input| Input { chain: chain.clone(), ..input.clone() })
        });
        Product { inputs: inputs.collect(), ..product.clone() }
    });
    Ok(products.collect())
}

#[derive(Default)]
struct Made {
    products: Vec<(PackageId, Product)>,
    archives: HashMap<PackageId, Vec<Input>>,
}

impl Made {
    fn add_artifact(
        &mut self,
        Artifact { package_id, target, filenames, executable, .. }: Artifact,
    ) {
        for path in filenames {
            let is_program = target.is_bin() && executable.as_ref() == Some(&path);
            let is_library = target.is_cdylib()
                && matches!(path.extension(), Some("so" | "dll" | "dylib" | "wasm"));
            if is_program || is_library {
                self.products.push((
                    package_id.clone(),
                    Product { path: path.into(), is_program, inputs: Vec::new() },
                ));
            } else if path.extension() == Some("rlib") {
                self.add_archive(&package_id, InputKind::Crate(target.name.clone()), path.into());
            }
        }
    }

    /// A library is given as `static[:modifiers]=name[:rename]`, and a folder as `[kind=]path`.
    fn add_static_libraries(&mut self, script: &BuildScript) {
        for library in &script.linked_libs {
            let Some((_, name)) =
                library.as_str().split_once('=').filter(|(kind, _)| kind.starts_with("static"))
            else {
                continue;
            };
            let name = name.rsplit(':').next().unwrap_or(name);
            let folders = script.linked_paths.iter().map(|path| {
                let kinds = ["native=", "all="];
                Path::new(
                    kinds
                        .iter()
                        .find_map(|kind| path.as_str().strip_prefix(kind))
                        .unwrap_or(path.as_str()),
                )
            });
            let files = [format!("lib{name}.a"), format!("{name}.lib"), name.into()];
            let mut paths =
                folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
            if let Some(path) = paths.find(|path| path.is_file()) {
                self.add_archive(&script.package_id, InputKind::Native(name.into()), path);
            }
        }
    }

    fn add_archive(&mut self, package: &PackageId, kind: InputKind, path: PathBuf) {
        let inputs = self.archives.entry(package.clone()).or_default();
        match inputs.iter_mut().find(|input| input.kind == kind) {
            Some(input) => input.builds.push(path),
            None => inputs.push(Input { chain: Vec::new(), kind, builds: vec![path] }),
        }
    }
}
