CREATE TABLE loan (title text);
