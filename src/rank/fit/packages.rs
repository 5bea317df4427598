//! The packages that a project uses, and the technologies that each shows.

use super::analyzer::{Analyzer, Term};
use super::folders::{Area, Folders};
use super::technologies::{Job, Kind, TABLE, TechnologyId, job_of};
use super::weights;
use crate::project::{Manifest, Summary};
use crate::rank::terms;

/// A dependency or tool that a manifest names.
pub struct UsedPackage<'s> {
    pub name: &'s str,
    ecosystem: &'static str,
    pub is_tool: bool,
    pub area: Area,
    /// How much of the project its manifest stands for.
    manifest_weight: f32,
}

impl UsedPackage<'_> {
    /// How much the package says for the technology `id`, from 0 to 1.
    pub fn weight(&self, id: TechnologyId) -> f32 {
        if self.counts_for(id) { self.manifest_weight } else { weights::SIDE_FOLDER }
    }

    /// A documentation generator is often installed at the root, so only the place of its files tells.
    pub fn counts_for(&self, id: TechnologyId) -> bool {
        self.area.counts_for(id) && job_of(id) != Some(Job::Documentation)
    }

    pub fn why(&self) -> String {
        format!("{} {}", if self.is_tool { "Uses" } else { "Depends on" }, self.name)
    }

    /// The technologies that the package shows, each with whether it is that technology's own package.
    ///
    /// Most packages start with their technology's name (`django-filter`, `@sentry/vue`); the table lists the others.
    pub fn technologies(&self, analyzer: &mut Analyzer) -> Vec<(TechnologyId, bool)> {
        let package = self.name.to_lowercase();
        let is_scoped = package.starts_with('@');
        let is_own = analyzer.name(&package).into_iter().filter_map(Term::word).all(|it| analyzer.role(it).packaging);
        let mut shown: Vec<(TechnologyId, bool)> = TABLE.packages.matches(&package).map(|id| (id, true)).collect();
        let last = name_parts(&package).last();
        for part in name_parts(&package) {
            if !is_scoped {
                shown.extend(TABLE.packages.matches(part).map(|id| (id, true)));
            }
            let words = terms::words(part).join(" ");
            let Some((spelling, length)) = TABLE.leading(&words) else { continue };
            let technology = &TABLE.all[spelling.id];
            // Every ecosystem has packages that are named with everyday words, so one counts only where it is at home.
            let is_named = spelling.capitalised.is_none()
                || (part.eq_ignore_ascii_case(&technology.name) && !technology.ecosystems.is_empty());
            if is_named && technology.kind != Kind::Language && !technology.kind.is_abstract() {
                let is_whole_name = !is_scoped && Some(part) == last && length == words.len();
                shown.push((spelling.id, is_own || is_whole_name));
            }
        }
        shown.retain(|&(id, _)| TABLE.all[id].has_packages_in(self.ecosystem));
        shown
    }
}

pub fn used_packages<'s>(summary: &'s Summary, folders: &Folders) -> Vec<UsedPackage<'s>> {
    let of_manifest = |manifest: &'s Manifest| {
        let is_side = manifest.is_example || is_documentation_site(manifest);
        let area = if is_side { Area::Side } else { folders.area(&manifest.path) };
        let (ecosystem, manifest_weight) = (manifest.ecosystem, folders.manifest_weight(&manifest.path));
        let dependencies = manifest.dependencies.iter().map(|name| (name, false));
        let names = dependencies.chain(manifest.tools.iter().map(|name| (name, true)));
        names.map(move |(name, is_tool)| UsedPackage { name, ecosystem, is_tool, area, manifest_weight })
    };
    summary.manifests.iter().flat_map(of_manifest).collect()
}

fn is_documentation_site(manifest: &Manifest) -> bool {
    let mut shown = manifest.dependencies.iter().flat_map(|name| TABLE.packages.matches(name));
    manifest.path.contains('/') && shown.any(|id| job_of(id) == Some(Job::Documentation))
}

/// The parts of `@scope/name`, `host/owner/name/v2` or `group:artifact` that can name a product.
pub fn name_parts(package: &str) -> impl Iterator<Item = &str> {
    let is_version = |part: &str| part.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
    package.split(['/', ':', '@']).filter(move |part| !is_version(part))
}
