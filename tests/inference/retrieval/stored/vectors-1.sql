CREATE TABLE vectors_1 (text, encoder, vector, PRIMARY KEY (text, encoder));
INSERT INTO vectors_1 VALUES (X'd732c6be860e019351f99173fa6ae612', X'6f5f46632ea5b7f63eecd400152e6b8e', X'0000003f000080bf');
