require "i18n"

# The gem leaves plural rules to the app.
few = ->(n) { (2..4).cover?(n % 10) && !(12..14).cover?(n % 100) ? :few : :many }
large = ->(n) { n % 100 > 10 ? :many : n % 100 > 2 ? :few : :other }
RULES = {
  "ru" => ->(n) { n % 10 == 1 && n % 100 != 11 ? :one : few.(n) },
  "pl" => ->(n) { n == 1 ? :one : few.(n) },
  "ar" => ->(n) { %i[zero one two][n] || large.(n) },
  "ja" => ->(_) { :other },
}

I18n::Backend::Simple.include(I18n::Backend::Pluralization)
files = ARGV.drop(2).to_h { |file| file.split("=") }
I18n.load_path += files.values
files.each_key do |locale|
  I18n.backend.store_translations(locale, i18n: { plural: { rule: RULES[locale] } })
  ARGV[1].split(",").each do |key|
    126.times { |n| puts I18n.t(key, locale: locale, count: n, n: n, raise: true) }
  end
end
