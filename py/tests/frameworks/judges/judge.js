// Usage: LIBRARY KEY,KEY LOCALE=PATH... Prints each message for 0 to 125, as every judge does.
import { readFileSync } from "node:fs";

const loaders = {
  async "vue-i18n"(locale, messages) {
    const { createI18n } = await import("vue-i18n");
    const { t } = createI18n({ legacy: false, locale, messages: { [locale]: messages } }).global;
    return (key, n) => t(key, { n }, n);
  },
  async i18next(lng, translation) {
    const { createInstance } = await import("i18next");
    const t = await createInstance().init({ lng, resources: { [lng]: { translation } } });
    return (key, count) => t(key, { count, n: count });
  },
  async formatjs(locale, messages) {
    const { IntlMessageFormat } = await import("intl-messageformat");
    return (key, n) => new IntlMessageFormat(messages[key], `${locale}-u-nu-latn`).format({ n });
  },
  async polyglot(locale, phrases) {
    const { default: Polyglot } = await import("node-polyglot");
    const polyglot = new Polyglot({ locale, phrases });
    return (key, n) => polyglot.t(key, { smart_count: n, n });
  },
  async banana(locale, messages) {
    const { default: Banana } = await import("banana-i18n");
    const banana = new Banana(locale, { messages });
    return (key, n) => banana.i18n(key, n);
  },
};

const [library, keys, ...files] = process.argv.slice(2);
for (const file of files) {
  const [locale, path] = file.split("=");
  const show = await loaders[library](locale, JSON.parse(readFileSync(path, "utf8")));
  for (const key of keys.split(",")) {
    console.log(Array.from({ length: 126 }, (_, n) => show(key, n)).join("\n"));
  }
}
