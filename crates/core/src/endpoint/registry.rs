//! The components and the classes of beans that an application can use.

use std::fmt;

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;

use super::camel_only::CAMEL_ONLY;
use super::telemetry::TraceExporter;
use super::web::WebServer;
use super::{Component, Feature, Traits};
use crate::options::BeanClass;

/// A set of components. Loading finds every endpoint and bean here, and knows none by name.
#[derive(Clone, Default)]
pub struct Registry {
    components: Vec<&'static Component>,
    bean_classes: Vec<&'static BeanClass>,
    features: Vec<&'static Feature>,
    web_server: Option<&'static WebServer>,
    trace_exporter: Option<&'static TraceExporter>,
}

impl Registry {
    /// Adds a component, with the classes of the beans that it refers to.
    pub fn with(mut self, component: &'static Component) -> Registry {
        self.components.push(component);
        self.with_bean_classes(component.bean_classes)
    }

    /// Adds classes of beans. Beans load in this order, so each may refer to those before it.
    pub fn with_bean_classes(mut self, classes: &[&'static BeanClass]) -> Registry {
        self.bean_classes.extend(classes);
        self
    }

    /// Adds features that bring a client, whether or not this build has them.
    pub fn with_features(mut self, features: &[&'static Feature]) -> Registry {
        self.features.extend(features);
        self
    }

    /// Every feature that brings a client, in the order added.
    pub fn features(&self) -> &[&'static Feature] {
        &self.features
    }

    /// Sets the server that answers health checks.
    pub fn with_web_server(self, server: &'static WebServer) -> Registry {
        Registry { web_server: Some(server), ..self }
    }

    /// The server that answers health checks, if there is one.
    pub fn web_server(&self) -> Option<&'static WebServer> {
        self.web_server
    }

    /// Sets what sends traces to a collector.
    pub fn with_trace_exporter(self, exporter: &'static TraceExporter) -> Registry {
        Registry { trace_exporter: Some(exporter), ..self }
    }

    /// What sends traces to a collector, if there is one.
    pub fn trace_exporter(&self) -> Option<&'static TraceExporter> {
        self.trace_exporter
    }

    /// Every component, in the order added.
    pub fn components(&self) -> &[&'static Component] {
        &self.components
    }

    /// Every class that a bean may have, besides those of the components themselves.
    pub fn bean_classes(&self) -> &[&'static BeanClass] {
        &self.bean_classes
    }

    /// The component with this scheme.
    pub fn component(&self, scheme: &str) -> Option<&'static Component> {
        self.components.iter().copied().find(|component| component.schemes.contains(&scheme))
    }

    /// The traits of a scheme, whether its component is here, only in Camel, or in neither.
    pub fn traits(&self, scheme: &str) -> &'static Traits {
        if let Some(component) = self.component(scheme) {
            return &component.traits;
        }
        if let Some((_, traits)) = CAMEL_ONLY.iter().find(|(schemes, _)| schemes.contains(&scheme))
        {
            return traits;
        }
        match catalog::find(Scope::Components, scheme) {
            Some(_) => &Traits::REMOTE,
            None => &Traits::USER_CODE,
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.components.iter().flat_map(|it| it.schemes)).finish()
    }
}
