PRAGMA application_id = 1413631043;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE blocks (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL, name TEXT NOT NULL, position INTEGER,
        text INTEGER, hash TEXT, skip TEXT NOT NULL DEFAULT '', details TEXT
    );
INSERT INTO "blocks" VALUES(1,1,'bb6eb0ec790d',0,1,'bb6eb0ec790db768','','["","",null,"heading",{}]');
INSERT INTO "blocks" VALUES(2,2,'cart',0,2,'867e9ce7b0e5029e','','=');
INSERT INTO "blocks" VALUES(3,2,'hello',1,3,'6478dc84c253e9d8','','=');
INSERT INTO "blocks" VALUES(4,2,'files',2,4,'3ef41488a81ffe85','','=');
INSERT INTO "blocks" VALUES(5,2,'pay',3,23,'f55102d135d66d9e','','=');
CREATE TABLE contents (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
INSERT INTO "contents" VALUES(1,X'78015356084A4D4C5128C9C82CE60200166403A2');
INSERT INTO "contents" VALUES(2,X'7801358DC10A83301044EFF98A21BD06BC17117AF3E82FACCD160B6B22313D48D87FAF6BE96D1E6F86690EF04F2AD5DFE11F31A2665C184C2C2C92CD8C1602FA79688956D6BE9B077F555E6FE1DD2A2D056CF22924013931DA0DE614B92E5CFEB8ABFE761B1DB69AE8382FE3094EDD175F7029D8');
INSERT INTO "contents" VALUES(3,X'7801558CB10AC2301445F77CC525AE01D14D29DD2AB6061CFC82C43E89F04C4A8C830DF97709995CEF39F76401C8BB89491E21478F993C2E215AA92A70C41C2A996977D8E33C687D55E86C9FBD7951E9B6B66FE2E3C9F4AE62F60A0B7FA26185E009B93D37388D7A2808C951FC1F6FA5B4C662BEB530515A1356E398BC1445FC005FB02DF5');
INSERT INTO "contents" VALUES(4,X'78015356484935B43452087275745108F1F00CE6020028B20447');
CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL, role TEXT NOT NULL, locale TEXT NOT NULL,
        format TEXT NOT NULL, source INTEGER, details TEXT NOT NULL
    );
INSERT INTO "files" VALUES(1,'guide.md','source','en','markdown',NULL,'{"shape": "keyless", "settings": {}, "held_locales": [], "generated": false, "block_ids": null, "problem": "", "notices": []}');
INSERT INTO "files" VALUES(2,'en.json','source','en','json',NULL,'{"shape": "monolingual", "settings": {}, "held_locales": [], "generated": false, "block_ids": null, "problem": "", "notices": []}');
INSERT INTO "files" VALUES(3,'de.json','translation','de','json',2,'{"shape": "", "settings": {}, "held_locales": [], "generated": false, "block_ids": null, "problem": "", "notices": []}');
INSERT INTO "files" VALUES(4,'guide.de.md','translation','de','markdown',1,'{"shape": "", "settings": {}, "held_locales": [], "generated": true, "block_ids": ["bb6eb0ec790d"], "problem": "", "notices": []}');
CREATE TABLE history (
        locale INTEGER, block INTEGER, number INTEGER, time INTEGER NOT NULL, text INTEGER,
        source TEXT NOT NULL, maker TEXT NOT NULL, status TEXT NOT NULL, author INTEGER NOT NULL,
        context TEXT NOT NULL, PRIMARY KEY (locale, block, number)
    ) WITHOUT ROWID;
INSERT INTO "history" VALUES(1,5,5,1798623436,19,'a69e5c8ffba4decb','machine','translated',5,'');
CREATE TABLE labels (id INTEGER PRIMARY KEY, label TEXT NOT NULL);
INSERT INTO "labels" VALUES(1,'de');
INSERT INTO "labels" VALUES(2,'["import", "file", ""]');
INSERT INTO "labels" VALUES(3,'["openai", "en", "de", "{\"base_url\": \"https://models.example/v1\", \"model\": \"m\", \"prompt\": \"1\"}"]');
INSERT INTO "labels" VALUES(4,'annotations/terms');
INSERT INTO "labels" VALUES(5,'["translate", "m", "openai"]');
INSERT INTO "labels" VALUES(6,'["editor", "editor", ""]');
CREATE TABLE ledgers (
        file INTEGER, locale TEXT, data BLOB NOT NULL, PRIMARY KEY (file, locale)
    );
INSERT INTO "ledgers" VALUES(4,'de',X'7801558ECD0A02310C84DF25E70A6DB636DDC23E49E9A14DB3B8B83F1E1456C477B72B7870201F930903893142294E8A16A65E57507F6B21E75BE42CBA4A999BF5B6C7B3EDC8217367494E848CD45569B725F3655A256C3759F314165011E6E92A03D37E08BF3C50DBF8DDB4CE9C9FDBE33EA0F3DAF7464352A09B202515937A81810063B55446ACE1F7478077FA00BFC836AD');
INSERT INTO "ledgers" VALUES(3,'de',X'780185904D6AC4300C85EFE2750AB124DBB2AF12B2B0659909647E98E9A694DEBDCA229BB650A385F89EACC7D3B22C4EEAF3DD4D8E63D22C9ADAAC6186AC867AC7DAA4266B31D788289014B033A0A1873E5FF79B9B967572B33DB74E8BBBE8BEDF4D8C94B80B934040CD9D0DD118ACA2C762A60C81304510414AFA06AD07DFFCE174AD72D96E5AEE0FBDD5AD5C7F188C6DD7978DA10EF2C45CD98FA11C0CD91269E4E7BF0C7C484DA0C7FF0D1EF5C3866ACC1A84C76895BA4A332431F7A43E5B6BF53BBDC55FA74F07AEB80091BAC529E7058BFD4013007D1BECB19CC7380432616649D0A29433C4210413726205A9B19CF6E524EE6BFD069DC377AC');
CREATE TABLE memory_files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, source_locale TEXT NOT NULL,
        counts TEXT NOT NULL
    );
INSERT INTO "memory_files" VALUES(1,'old.tmx','en','{"de": 1}');
CREATE TABLE memory_targets (
        unit INTEGER, locale INTEGER, text TEXT NOT NULL, PRIMARY KEY (unit, locale)
    ) WITHOUT ROWID;
INSERT INTO "memory_targets" VALUES(1,1,'Danke sehr.');
CREATE TABLE memory_units (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL, source TEXT NOT NULL, key TEXT NOT NULL,
        note TEXT NOT NULL
    );
INSERT INTO "memory_units" VALUES(1,1,'Thank you for your order.','','');
CREATE TABLE newest_results (
        channel INTEGER, text INTEGER, context INTEGER, result INTEGER NOT NULL,
        PRIMARY KEY (channel, text, context)
    ) WITHOUT ROWID
    ;
INSERT INTO "newest_results" VALUES(3,1,10,6);
INSERT INTO "newest_results" VALUES(3,5,14,10);
INSERT INTO "newest_results" VALUES(3,7,11,7);
INSERT INTO "newest_results" VALUES(3,8,12,8);
INSERT INTO "newest_results" VALUES(3,9,13,9);
CREATE TABLE open_calls (first INTEGER PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE outcomes (
        number INTEGER PRIMARY KEY, first INTEGER NOT NULL, count INTEGER NOT NULL,
        time INTEGER NOT NULL, ended TEXT NOT NULL, cause TEXT NOT NULL,
        input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
        characters INTEGER NOT NULL, cost REAL
    );
INSERT INTO "outcomes" VALUES(11,1,5,1798623436,'done','',387,52,0,NULL);
CREATE TABLE overlays (
        kind INTEGER, block INTEGER, payload NOT NULL, PRIMARY KEY (kind, block)
    ) WITHOUT ROWID;
INSERT INTO "overlays" VALUES(4,2,'{"source":"867e9ce7b0e5029e","terms":{"de":[{"rule":"required","source":"cart","target":"Korb"}]}}');
CREATE TABLE past_sources (
        block INTEGER, hash TEXT, text INTEGER NOT NULL, PRIMARY KEY (block, hash)
    ) WITHOUT ROWID;
INSERT INTO "past_sources" VALUES(5,'a69e5c8ffba4decb',5);
CREATE TABLE requests (
        number INTEGER PRIMARY KEY, channel INTEGER NOT NULL, text INTEGER NOT NULL,
        context INTEGER NOT NULL, metadata TEXT
    );
INSERT INTO "requests" VALUES(1,3,1,10,NULL);
INSERT INTO "requests" VALUES(2,3,7,11,NULL);
INSERT INTO "requests" VALUES(3,3,8,12,NULL);
INSERT INTO "requests" VALUES(4,3,9,13,NULL);
INSERT INTO "requests" VALUES(5,3,5,14,NULL);
CREATE TABLE results (
        number INTEGER PRIMARY KEY, request INTEGER NOT NULL, text INTEGER NOT NULL, review TEXT
    );
INSERT INTO "results" VALUES(6,1,15,NULL);
INSERT INTO "results" VALUES(7,2,16,NULL);
INSERT INTO "results" VALUES(8,3,17,NULL);
INSERT INTO "results" VALUES(9,4,18,NULL);
INSERT INTO "results" VALUES(10,5,19,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('changed sources','[]');
INSERT INTO "settings" VALUES('checked','{"de": [6, "0faf4de01dc738c2", "19649a1e99b9004d"]}');
INSERT INTO "settings" VALUES('edits','6');
INSERT INTO "settings" VALUES('last edits','{"de": 6}');
INSERT INTO "settings" VALUES('project','{"name": "Shop", "source_locale": "en", "locales": ["de"], "provider": {"provider": "openai", "model": "m", "base_url": "https://models.example/v1", "tone": "", "instructions": "", "options": {}}, "ignore": [], "local_only": false, "approved_hosts": [], "price": null, "budget": null, "concurrency": null, "flow": ["recycle", "term-lookup", "translate", "checks", "commit-targets"], "conversation": ""}');
CREATE TABLE targets (
        locale INTEGER, block INTEGER, text INTEGER NOT NULL, source TEXT NOT NULL,
        maker TEXT NOT NULL, status TEXT NOT NULL, author INTEGER NOT NULL, context TEXT NOT NULL,
        config TEXT NOT NULL, review TEXT, alternative INTEGER, number INTEGER NOT NULL,
        time INTEGER NOT NULL, PRIMARY KEY (locale, block)
    ) WITHOUT ROWID;
INSERT INTO "targets" VALUES(1,1,15,'bb6eb0ec790db768','machine','translated',5,'','8492543762cc347e-72c273de',NULL,NULL,2,1798623436);
INSERT INTO "targets" VALUES(1,2,6,'867e9ce7b0e5029e','person','translated',2,'39a633c27e23d823','',NULL,NULL,1,1798623436);
INSERT INTO "targets" VALUES(1,3,20,'6478dc84c253e9d8','machine','translated',5,'','8492543762cc347e-2bd51b17',NULL,NULL,3,1798623436);
INSERT INTO "targets" VALUES(1,4,21,'3ef41488a81ffe85','machine','translated',5,'','8492543762cc347e-157bc2d6',NULL,NULL,4,1798623436);
INSERT INTO "targets" VALUES(1,5,22,'a69e5c8ffba4decb','person','translated',6,'','',NULL,NULL,6,1798623436);
CREATE TABLE terms (
        rule TEXT, source TEXT, target TEXT, locale TEXT, note TEXT NOT NULL,
        PRIMARY KEY (source, locale, rule, target)
    ) WITHOUT ROWID;
INSERT INTO "terms" VALUES('required','cart','Korb','de','');
CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "texts" VALUES(1,'Read this');
INSERT INTO "texts" VALUES(2,'Add to cart');
INSERT INTO "texts" VALUES(3,'Hello, otag<b>picu{name}ctag</b>');
INSERT INTO "texts" VALUES(4,'[["plural","n",[["one",[["p","icu","#"]," file"]],["other",[["p","icu","#"]," files"]]],"icu","cldr",0]]');
INSERT INTO "texts" VALUES(5,'Pay now');
INSERT INTO "texts" VALUES(6,'In den Korb');
INSERT INTO "texts" VALUES(7,'Hello, <1><2/></1>');
INSERT INTO "texts" VALUES(8,'<1/> file');
INSERT INTO "texts" VALUES(9,'<1/> files');
INSERT INTO "texts" VALUES(10,'');
INSERT INTO "texts" VALUES(11,'{"key":"hello"}');
INSERT INTO "texts" VALUES(12,'{"key":"files","plural":"one: 1","optional":[1]}');
INSERT INTO "texts" VALUES(13,'{"key":"files","plural":"other: 2, 3, 4, 5"}');
INSERT INTO "texts" VALUES(14,'{"key":"pay"}');
INSERT INTO "texts" VALUES(15,'de192 READ THIS');
INSERT INTO "texts" VALUES(16,'de192 HELLO, <1><2/></1>');
INSERT INTO "texts" VALUES(17,'de192 <1/> FILE');
INSERT INTO "texts" VALUES(18,'de192 <1/> FILES');
INSERT INTO "texts" VALUES(19,'de192 PAY NOW');
INSERT INTO "texts" VALUES(20,'de192 HELLO, otag<b>picu{name}ctag</b>');
INSERT INTO "texts" VALUES(21,'[["plural","n",[["one",["de192 ",["p","icu","#"]," FILE"]],["other",["de192 ",["p","icu","#"]," FILES"]]],"icu","cldr",0]]');
INSERT INTO "texts" VALUES(22,'Jetzt zahlen');
INSERT INTO "texts" VALUES(23,'Pay today');
CREATE INDEX blocks_in_order ON blocks (file, position);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memory_files',1);
COMMIT;
