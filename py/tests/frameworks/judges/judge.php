<?php
require 'Symfony/Component/Translation/autoload.php';
require 'Illuminate/Translation/autoload.php';

function symfony($locale, $messages) {
    $translator = new Symfony\Component\Translation\Translator($locale);
    $translator->addLoader('array', new Symfony\Component\Translation\Loader\ArrayLoader());
    $translator->addResource('array', $messages, $locale);
    return fn($key, $n) => $translator->trans($key, [$key == 'plain' ? '%name%' : '%count%' => $n]);
}

function laravel($locale, $messages) {
    $loader = (new Illuminate\Translation\ArrayLoader())->addMessages($locale, 'app', $messages);
    $translator = new Illuminate\Translation\Translator($loader, $locale);
    return fn($key, $n) => $key == 'plain'
        ? $translator->get("app.$key", ['name' => $n])
        : $translator->choice("app.$key", $n);
}

foreach (array_slice($argv, 3) as $file) {
    [$locale, $path] = explode('=', $file);
    $show = $argv[1](strtr($locale, '-', '_'), json_decode(file_get_contents($path), true));
    foreach (explode(',', $argv[2]) as $key) {
        foreach (range(0, 125) as $n) {
            echo $show($key, $n), "\n";
        }
    }
}
