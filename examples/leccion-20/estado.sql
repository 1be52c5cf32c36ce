-- What the lesson's router needs of its PostgreSQL database.

CREATE TABLE orden (
    orden    text PRIMARY KEY,
    momento  text NOT NULL,
    datos    jsonb NOT NULL,
    recibida timestamptz DEFAULT now()
);

-- What one channel has to do about one moment of an order.
CREATE TABLE operacion (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    orden          text NOT NULL REFERENCES orden,
    momento        text NOT NULL,
    canal          text NOT NULL,
    estado         text NOT NULL,
    numero_control text,
    correlacion    text,
    huella         text,
    UNIQUE (orden, momento, canal)
);

-- One call to a channel. It has no `desenlace` until the call has ended.
CREATE TABLE intento (
    id            bigint GENERATED ALWAYS AS IDENTITY,
    operacion     bigint REFERENCES operacion,
    n             integer,
    tamano        integer,
    sha256        text,
    version_mapeo text,
    desenlace     text,
    respuesta     jsonb,
    inicio        timestamptz DEFAULT now(),
    fin           timestamptz,
    PRIMARY KEY (operacion, n)
);

CREATE SEQUENCE numero_control_seq START 100000001;
