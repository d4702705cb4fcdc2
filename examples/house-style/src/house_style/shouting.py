from tabloc import Check, Flaw, Form


def shouting(form: Form) -> Flaw | None:
    if form.target.endswith("!"):
        return Flaw("We do not end with an exclamation mark.", form.target.rstrip("!") + ".")
    return None


CHECK = Check("no-shouting", "Exclamation mark", on_form=shouting)
