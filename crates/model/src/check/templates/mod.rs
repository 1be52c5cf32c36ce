//! Makes routes from templates: for each `templatedRoute`, and for each use of a Kamelet.

mod arguments;
mod catalog;
mod kamelets;
mod library;

use std::collections::{HashMap, HashSet};

use arriero_core::options::{Config, Loader, Within};
use arriero_syntax::source::{Diagnostic, Problem, Report, Sources, Span, Text};
use ecow::EcoString;

pub(super) use self::arguments::ROUTE_PROPERTIES;
pub(super) use self::kamelets::link_kamelets;
use self::kamelets::{Callers, KameletRoute};
pub use self::library::LOCAL_FOLDERS;
use self::library::Library;
use crate::{Arguments, BeanDeclaration, Route, RouteFile, RouteOptions, Template, TemplatedRoute};

/// Generates the routes, as one more file that follows all the others. The second value is for
/// [`link_kamelets`], once all routes are linked.
pub(super) fn make_routes(
    files: &mut [RouteFile],
    sources: &mut Sources,
    config: &mut Config,
    report: &Report,
) -> (RouteFile, Vec<KameletRoute>) {
    let loader = Loader { config, report };
    let mut library = Library::default();
    let mut requests = Vec::new();
    for file in files.iter_mut() {
        for template in file.templates.drain(..) {
            library.add(template, loader);
        }
        requests.append(&mut file.templated);
    }
    requests.extend(arguments::requested_by_properties(loader));
    if requests.is_empty()
        && library.ids().next().is_none()
        && config.kamelets.open().uses.is_empty()
    {
        return Default::default();
    }

    let mut generator = RouteGenerator {
        sources,
        config,
        report,
        library,
        generated: RouteFile::default(),
        options: Vec::new(),
        callers: Callers::default(),
        kamelet_routes: Vec::new(),
        reported: HashSet::new(),
        refused: HashMap::new(),
        uses_done: 0,
        instances: 0,
    };
    for route in files.iter().flat_map(|file| &file.routes) {
        generator.record(route);
    }
    for request in requests {
        generator.templated(request);
    }
    generator.generate_kamelet_routes();
    for template in &generator.library.unused() {
        generator.check_unused(template);
    }
    generator.generate_kamelet_routes();
    (generator.generated, generator.kamelet_routes)
}

/// Generates routes from route templates and Kamelets.
struct RouteGenerator<'a> {
    sources: &'a mut Sources,
    config: &'a mut Config,
    report: &'a Report,
    library: Library,
    generated: RouteFile,
    /// The options of every route so far, written or made.
    options: Vec<RouteOptions>,
    callers: Callers,
    kamelet_routes: Vec<KameletRoute>,
    /// A mistake in a template is reported once, however often the template is used.
    reported: HashSet<(Span, String)>,
    /// Under test, the Kamelets that only a stub can stand for, each with the reason.
    refused: HashMap<EcoString, Diagnostic>,
    /// How many uses of Kamelets have their routes already.
    uses_done: usize,
    /// How many routes have been made from templates.
    instances: usize,
}

impl RouteGenerator<'_> {
    fn record(&mut self, route: &Route) {
        self.callers.scan(route, self.options.len());
        self.options.push(route.options.clone());
    }

    fn add(&mut self, route: Route) {
        self.record(&route);
        self.generated.routes.push(route);
    }

    fn templated(&mut self, TemplatedRoute { options, arguments, beans }: TemplatedRoute) {
        let name = &options.template;
        let Some(template) = self.library.declared(name) else {
            let message = format!("no route template has the id `{name}`");
            let error = Diagnostic::error(Problem::DanglingReference, name.span(), message);
            self.report.add(error.suggest(name, self.library.ids()));
            return self.generated.is_partial = true;
        };
        let loader = Loader { config: self.config, report: self.report };
        arguments::check_names(&template, &arguments, false, loader);
        let Some(mut route) =
            self.instantiate(&template, arguments, beans, name, Within::Application)
        else {
            return self.generated.is_partial = true;
        };
        route.id = options.id.unwrap_or(route.id);
        route.options.group = options.group.or(route.options.group);
        route.options.step_prefix = options.prefix.or(route.options.step_prefix);
        self.add(route);
    }

    /// One route from a template that is used at `site`. Of two `arguments` of one name, the first counts.
    fn instantiate(
        &mut self,
        template: &Template,
        mut arguments: Arguments,
        mut beans: Vec<BeanDeclaration>,
        site: &Text,
        within: Within,
    ) -> Option<Route> {
        self.instances += 1;
        let report = Report::default();
        let serial = self.instances;
        arguments::fill_defaults(
            template,
            &mut arguments,
            site,
            Loader { config: self.config, report: &report },
        );

        // Each route has beans of its own, which it knows as `{{name}}`.
        let unique = |name: &Text| Text::new(format!("{name}-{serial}"), name.span());
        for name in template.bean_names().chain(beans.iter().map(|bean| &bean.name)) {
            for (_, it) in arguments.iter_mut().filter(|(_, it)| *it == **name) {
                *it = unique(it);
            }
            arguments.push((name.clone(), unique(name)));
        }
        beans.splice(
            0..0,
            template.beans(Some(&arguments), Loader { config: self.config, report: &report }),
        );
        for bean in &mut beans {
            bean.name = unique(&bean.name);
        }
        BeanDeclaration::install_only(beans, self.config, &report);

        self.config.kamelets.open().within = within;
        let route =
            template.route(Some(&arguments), Loader { config: self.config, report: &report });
        self.report_findings(report, Some(site));
        let mut route = route?;
        route.options.step_prefix = Some(Text::unplaced(format!("template {serial} ")));
        Some(route)
    }

    /// Checks a template as far as that can be done with no values, and keeps its route for `lint`.
    fn check_unused(&mut self, template: &Template) {
        let route = self.within(Within::UnusedTemplate, |loader| {
            let (files, tolerance) = (loader.config.files.clone(), loader.config.tolerance.clone());
            let mut scratch = Config { files, tolerance, ..Config::default() };
            BeanDeclaration::install_only(
                template.beans(None, loader),
                &mut scratch,
                loader.report,
            );
            template.route(None, loader)
        });
        self.generated.unused.extend(route);
    }

    /// Loads something that stands `within` a template, or outside all of them.
    fn within<T>(&mut self, within: Within, load: impl FnOnce(Loader) -> T) -> T {
        self.config.kamelets.open().within = within;
        let report = Report::default();
        let loaded = load(Loader { config: self.config, report: &report });
        self.report_findings(report, None);
        loaded
    }

    /// Reports what was found in a template, and where that was used. Nobody can open the file of
    /// a Kamelet that is built in or in a jar, so its findings are placed at the use.
    fn report_findings(&mut self, findings: Report, site: Option<&Text>) {
        for mut finding in findings.finish() {
            if let Some(site) = site {
                if self.library.is_packed(finding.span.file) || finding.span == Span::NONE {
                    finding =
                        Diagnostic { span: site.span(), fix: None, related: vec![], ..finding };
                } else if self.sources.place(site.span()) != self.sources.place(finding.span) {
                    finding = finding.related(site.span(), format!("for this use of `{site}`"));
                }
            }
            if self.reported.insert((finding.span, finding.message.clone())) {
                self.report.add(finding);
            }
        }
    }
}
