// Calls Tabloc's proxy with connect-web, and prints what each call gave.
// Arguments: static/package.json, the compiled descriptors, and the proxy's address.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");

const [packages, descriptors, baseUrl] = process.argv.slice(2);
const load = createRequire(packages);
const { createFileRegistry, fromBinary } = load("@bufbuild/protobuf");
const { FileDescriptorSetSchema } = load("@bufbuild/protobuf/wkt");
const { Code, createClient } = load("@connectrpc/connect");
const { createGrpcWebTransport } = load("@connectrpc/connect-web");

const files = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(descriptors)));
const control = createClient(
  files.getService("ateapi.Control"),
  createGrpcWebTransport({ baseUrl, defaultTimeoutMs: 60_000 }),
);
const ref = (name, atespace = "team") => ({ atespace, name });
const actor = { metadata: ref("a"), actorTemplate: ref("tabloc-worker") };
const failure = (error) => [Code[error.code], error.rawMessage];

async function call() {
  return {
    uid: (await control.createActor({ actor })).metadata.uid,
    again: await control.createActor({ actor }).catch(failure),
    state: (await control.resumeActor({ actor: ref("a") })).actor.status.state,
    missing: await control.getActor({ actor: ref("b") }).catch(failure),
    elsewhere: await control.getActor({ actor: ref("a", "other") }).catch(failure),
  };
}

call().then((results) => console.log(JSON.stringify(results)));
