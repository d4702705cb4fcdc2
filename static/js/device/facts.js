// Reads `ModelFacts` (tabloc.providers.base) from a model's files. `Intl` knows that "deu" is "de".

// As Marian, M2M100 and NLLB spell them.
const LANGUAGE_TOKEN = /"(>>\w+<<|__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3})"/g;

/** @param {(name: string) => Promise<string>} read */
export async function factsOf(read) {
  /** @param {string} name */
  const settings = (name) =>
    read(name)
      .then(JSON.parse)
      .catch(() => Promise.reject(new Error(`The model's ${name} is not valid JSON.`)));
  const config = await settings("config.json");
  const tokenizer = await settings("tokenizer_config.json");
  const tokens = [...(await read("tokenizer.json")).matchAll(LANGUAGE_TOKEN)].map((m) => m[1]);
  const tasks = Object.entries(config.task_specific_params ?? {});
  return {
    family: String(config.model_type),
    languages: Object.fromEntries(tokens.map((one) => [one, locale(one)]).filter(([, is]) => is)),
    prefixes: Object.fromEntries(tasks.map(([task, { prefix }]) => [task, String(prefix ?? "")])),
    source: locale(tokenizer.source_lang),
    target: locale(tokenizer.target_lang),
  };
}

/** @param {unknown} code */
function locale(code) {
  const tag = String(code ?? "").replace(/^[>_]+|[<_]+$/g, "");
  try {
    return Intl.getCanonicalLocales(tag.replaceAll("_", "-"))[0];
  } catch {
    return "";
  }
}
