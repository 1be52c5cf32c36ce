-- What the router needs of its PostgreSQL database by lesson 30. Lessons 18 and 21 use it too.

CREATE TABLE orden (orden text PRIMARY KEY, momento text NOT NULL, datos jsonb NOT NULL);

CREATE TABLE operacion (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    orden text NOT NULL REFERENCES orden, momento text NOT NULL, canal text NOT NULL,
    estado text NOT NULL, numero_control text, correlacion text, huella text,
    creada timestamptz DEFAULT now(),
    UNIQUE (orden, momento, canal)
);

CREATE TABLE intento (
    id bigint GENERATED ALWAYS AS IDENTITY,
    operacion bigint NOT NULL, n integer NOT NULL,
    tipo text DEFAULT 'auto', pedido_por text, motivo text,
    tamano integer, sha256 text, version_mapeo text, desenlace text, respuesta jsonb,
    inicio timestamptz DEFAULT now(), fin timestamptz
);

CREATE SEQUENCE numero_control_seq START 100000001;

-- A notice that came again under the same key, with other content.
CREATE TABLE conflicto (
    id bigint GENERATED ALWAYS AS IDENTITY,
    llave text NOT NULL, orden text NOT NULL, momento text NOT NULL, correlacion text,
    huella_guardada text NOT NULL, huella_nueva text NOT NULL, cuerpo jsonb NOT NULL,
    recibido timestamptz DEFAULT now()
);

-- A 997 from the partner. It has no `operacion` if none was waiting for it.
CREATE TABLE acuse (
    id bigint GENERATED ALWAYS AS IDENTITY,
    operacion bigint, archivo text NOT NULL, control_socio text,
    grupo_tipo text, grupo_control text, documento_tipo text, documento_control text,
    codigo text NOT NULL, errores jsonb,
    recibido timestamptz DEFAULT now()
);

-- The router writes these three by itself, and no case looks at them.
CREATE TABLE completitud (orden text, momento text, completa timestamptz DEFAULT now());
CREATE TABLE alerta (
    id bigint GENERATED ALWAYS AS IDENTITY,
    orden text, momento text, canal text, tipo text, estado text, espera text,
    UNIQUE (orden, momento, canal, tipo)
);
CREATE TABLE payload (sha256 text PRIMARY KEY, cuerpo text, tamano integer);

-- An operation that is waiting for Kafka until it has a `publicado`.
CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY,
    operacion bigint NOT NULL REFERENCES operacion,
    tipo text DEFAULT 'auto', pedido_por text, motivo text, publicado timestamptz
);

-- Lets a case fail the insert into the outbox, however the student has worded it.
CREATE FUNCTION admite_outbox(bigint) RETURNS boolean LANGUAGE sql
    AS 'SELECT correlacion IS DISTINCT FROM ''falla-el-outbox'' FROM operacion WHERE id = $1';
ALTER TABLE outbox ADD CONSTRAINT falla_a_proposito CHECK (admite_outbox(operacion));
