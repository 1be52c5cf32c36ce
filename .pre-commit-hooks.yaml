# One process, since the route files of a folder are read together.
- id: arriero-lint
  name: arriero lint
  description: Finds mistakes in Apache Camel YAML routes. It builds arriero with Cargo.
  entry: arriero lint
  language: rust
  files: \.(ya?ml|properties)$
  require_serial: true
- id: arriero-lint-system
  name: arriero lint
  description: The same, with the arriero that is on the path.
  entry: arriero lint
  language: system
  files: \.(ya?ml|properties)$
  require_serial: true
