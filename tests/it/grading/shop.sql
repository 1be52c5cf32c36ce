CREATE TABLE orders (id text PRIMARY KEY, sent integer DEFAULT 0);
CREATE TABLE payments (order_id text, idempotency_key text UNIQUE);
CREATE TABLE stock (units integer);
INSERT INTO stock VALUES (10);
