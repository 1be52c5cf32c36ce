//! `openApi`: the operations of a contract, each served by the route `direct:<operationId>`.

use arriero_core::options::{Loader, Settings};
use arriero_rest::{
    BindingOptions, Configuration, Contract, MissingOperation, Mocks, Operation, ServingOptions,
    joined,
};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::Node;

use super::document::serving;
use super::{CommonOptions, route_of};
use crate::element::Labels;
use crate::{Role, Route};

/// An `openApi`. Its routes can only be made once all the others are known.
#[derive(Debug)]
pub struct ContractFirst {
    pub specification: Text,
    route_id: Option<Text>,
    options: ServingOptions,
    binding: BindingOptions,
}

impl ContractFirst {
    /// `Some(None)` if it is disabled.
    pub(super) fn load(
        settings: &mut Settings,
        rest: &CommonOptions,
    ) -> Option<Option<ContractFirst>> {
        Labels::read(settings);
        let specification = settings.option("specification", None);
        let route_id = settings.option("routeId", None);
        let is_disabled = settings.option::<bool>("disabled", Some("false"));
        let options = ServingOptions::read(settings)?.or_shared(settings.loader);
        let contract = ContractFirst {
            specification: specification?,
            route_id: route_id?,
            options,
            binding: rest.binding.clone(),
        };
        Some((!is_disabled?).then_some(contract))
    }

    /// A route for each operation. `has_route` says whether a `direct` name is read from.
    pub fn routes(
        &self,
        contract: &Contract,
        has_route: impl Fn(&str) -> bool,
        loader: Loader,
    ) -> Option<Vec<Route>> {
        let span = self.specification.span();
        let configuration = Configuration::of(loader)?;
        let base_path = contract.base_path(&configuration, loader);
        let mut operations: Vec<_> = contract.operations().collect();
        // Whatever the order written, `/pets/mine` comes before `/pets/{id}`.
        operations.sort_by_cached_key(|it| {
            it.path.split('/').map(|part| part.contains('{')).collect::<Vec<_>>()
        });
        let missing: Vec<_> =
            operations.iter().map(|it| &*it.id).filter(|id| !has_route(id)).collect();
        let mocks = (!missing.is_empty()
            && self.report_missing(&missing, loader) == MissingOperation::Mock)
            .then(|| {
                let default = Text::new("classpath:camel-mock/**", span);
                Mocks::load(self.options.mock_files.as_ref().unwrap_or(&default), loader)
            });

        let checks_requests =
            self.binding.checks_requests.or(configuration.binding.checks_requests) == Some(true);
        let mut routes = Vec::new();
        if let Some(path) = &self.options.api_path {
            routes.push(serving(
                &contract.document,
                &joined(&[&base_path, path]),
                path.span(),
                &configuration,
                loader,
            ));
        }
        for (described, number) in operations.iter().zip(1..) {
            let to = Node::scalar(Text::new(format!("direct:{}", described.id), span));
            let mut steps = vec![Node::map(span, vec![(Text::new("to", span), to)])];
            let mut operation = Operation {
                method: described.method.clone(),
                path: Text::new(joined(&[&base_path, described.path]), span),
                media: described.media(),
                options: self.binding.clone(),
                expectations: described.expectations(),
                class: None,
                answer: None,
            };
            if checks_requests {
                let schemas = described.schemas(&self.specification, loader);
                operation.expectations.schemas = schemas.unwrap_or_default();
            }
            if !has_route(&described.id) {
                steps.clear();
                let untouched = Box::new(|_: &mut _| {});
                operation.answer = Some(mocks.as_ref().map_or(untouched, |it| {
                    it.answer(described, &base_path, self.options.missing.is_some())
                }));
            }
            let route = route_of(operation, span, steps, &configuration, loader);
            let prefix = self.route_id.as_ref().unwrap_or(&self.specification);
            routes.push(Route {
                id: Text::new(format!("{prefix}-{number}"), span),
                role: Role::OpenApi,
                ..route
            });
        }
        Some(routes)
    }

    /// Says which operations have no route, and returns what becomes of them.
    fn report_missing(&self, ids: &[&str], loader: Loader) -> MissingOperation {
        let is_dev =
            loader.config.properties.get("camel.main.profile").is_none_or(|it| it == "dev");
        let default = if is_dev { MissingOperation::Mock } else { MissingOperation::Fail };
        let policy = self.options.missing.unwrap_or(default);
        let span = self.specification.span();
        let message = format!("no route reads from `direct:{}`", ids.join("`, `direct:"));
        loader.report.add(match policy {
            MissingOperation::Fail => Diagnostic::error(Problem::DanglingReference, span, message)
                .help("write a route for each operation, or set `missingOperation: mock`"),
            _ if self.options.missing.is_some() => return policy,
            _ => Diagnostic::warning(Problem::DanglingReference, span, message).help(
                "in the `dev` profile they get 501 unless a mock file answers; in any other, nothing starts",
            ),
        });
        policy
    }
}
