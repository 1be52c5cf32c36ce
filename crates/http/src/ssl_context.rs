//! Camel's `SSLContextParameters` and the beans that it is made of: whom to trust, and who to be.

use std::sync::Arc;

use arriero_core::endpoint::web::KeyStoreType;
use arriero_core::options;
use arriero_core::options::{BeanClass, BeanRef, Config, Secret, Settings};
use arriero_syntax::source::Text;
use arriero_tls::key_store::{self, Identity, Passwords, Store};
use ecow::EcoString;

/// The classes, each after those that it refers to.
pub(crate) static CLASSES: [&BeanClass; 4] = [&KEY_STORE, &TRUST_MANAGERS, &KEY_MANAGERS, &CONTEXT];

/// The stores of one side of a connection.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SslContext {
    pub trusted: Option<KeyStore>,
    pub own: Option<KeyStore>,
}

/// A store that has not been opened. Lint and tests need neither its file nor its password.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KeyStore {
    location: EcoString,
    password: Secret,
    key_password: Option<Secret>,
}

impl KeyStore {
    pub(crate) fn new(location: EcoString, password: Secret) -> KeyStore {
        KeyStore { location, password, key_password: None }
    }

    pub(crate) fn open(&self, config: &Config) -> Result<Store, String> {
        let key = self.key_password.as_ref().unwrap_or(&self.password).expose();
        let passwords = Passwords { store: self.password.expose(), key };
        let location = Text::unplaced(self.location.clone());
        key_store::read_file(&location, config.files.locate(&location))
            .and_then(|file| key_store::open(&location, &file, passwords))
            .map_err(|error| error.advice())
    }

    pub(crate) fn identity(&self, config: &Config) -> Result<Identity, String> {
        let lack = || format!("`{}` holds no private key that its password opens", self.location);
        self.open(config)?.identity.ok_or_else(lack)
    }
}

struct TrustManagers(KeyStore);
struct KeyManagers(KeyStore);

options! {
    struct StoreOptions {
        /// The PKCS #12 or JKS file.
        "resource" => location: EcoString,
        /// Its password.
        "password" => password: Secret = "",
        /// Has no effect: the format is read from the content.
        "type" => _kind: KeyStoreType = "JKS",
    }
}

options! {
    struct ManagerOptions {
        /// The `KeyStoreParameters` bean.
        "keyStore" => store: BeanRef,
    }
}

options! {
    struct KeyOptions {
        /// The password of the key in a JKS store, if it is not that of the store.
        "keyPassword" => password: Option<Secret>,
    }
}

options! {
    struct ContextOptions {
        /// The `TrustManagersParameters` bean. If left out, the system's certificates are trusted.
        "trustManagers" => trusted: Option<BeanRef>,
        /// The `KeyManagersParameters` bean, for a server that asks for a certificate.
        "keyManagers" => own: Option<BeanRef>,
    }
}

static KEY_STORE: BeanClass = BeanClass {
    names: &["org.apache.camel.support.jsse.KeyStoreParameters"],
    help: "A key store or a trust store.",
    options: &[StoreOptions::OPTIONS],
    load: |settings| {
        let options = StoreOptions::read(settings)?;
        Some(Arc::new(KeyStore::new(options.location, options.password)))
    },
};

static TRUST_MANAGERS: BeanClass = BeanClass {
    names: &["org.apache.camel.support.jsse.TrustManagersParameters"],
    help: "The certificates that a call trusts, in place of the system's.",
    options: &[ManagerOptions::OPTIONS],
    load: |settings| Some(Arc::new(TrustManagers(managed_store(settings)?))),
};

static KEY_MANAGERS: BeanClass = BeanClass {
    names: &["org.apache.camel.support.jsse.KeyManagersParameters"],
    help: "The key and the certificate that a call shows.",
    options: &[ManagerOptions::OPTIONS, KeyOptions::OPTIONS],
    load: |settings| {
        let key_password = KeyOptions::read(settings)?.password;
        Some(Arc::new(KeyManagers(KeyStore { key_password, ..managed_store(settings)? })))
    },
};

static CONTEXT: BeanClass = BeanClass {
    names: &["org.apache.camel.support.jsse.SSLContextParameters"],
    help: "The certificates of `https` calls, for their option `sslContextParameters`.",
    options: &[ContextOptions::OPTIONS],
    load: |settings| {
        let options = ContextOptions::read(settings)?;
        let mut context = SslContext { trusted: None, own: None };
        if let Some(name) = &options.trusted {
            let bean = settings.bean::<TrustManagers>(name, "a `TrustManagersParameters`")?;
            context.trusted = Some(bean.0.clone());
        }
        if let Some(name) = &options.own {
            let bean = settings.bean::<KeyManagers>(name, "a `KeyManagersParameters`")?;
            context.own = Some(bean.0.clone());
        }
        Some(Arc::new(context))
    },
};

fn managed_store(settings: &mut Settings) -> Option<KeyStore> {
    let name = ManagerOptions::read(settings)?.store;
    settings.bean(&name, "a `KeyStoreParameters`").map(Arc::unwrap_or_clone)
}
