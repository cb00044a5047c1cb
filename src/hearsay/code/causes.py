"""Why a use is undecided. An excuse is the function of the same name."""

CAUSES = {
    # What the program says.
    "guarded": "The program tests a version, a platform or a feature first, or handles this kind of error.",
    "handled": "A handler of any error falls back to something else.",
    "perhaps_guarded": "It stands under a flag or a handler that may be meant for it.",
    "silenced_for_type_checkers": "A comment tells type checkers to pass over the line.",
    "patched": "The program patches, mocks or extends it.",
    "supplied_by_the_project": "Other code of the project assigns or defines the name.",
    "may_be_rebound": "The project may give another value to a name on the way.",
    "shadowed": "A file of the project may be imported in place of the package.",
    "private_package": "The package is private, so its code is not at hand.",
    # What could not be followed.
    "no_provider": "None of the project's dependencies provides the module.",
    "unknown_provider": "The module may come from a package whose code is not at hand.",
    "earlier_step_missing": "The release does not declare an earlier step of the chain.",
    "unknown_value": "The library does not say what kind of value this is.",
    "unknown_signature": "What is called cannot be followed to one signature.",
    "open_keywords": "The function takes **kwargs, and what becomes of them cannot be followed.",
    "decorated": "A decorator or a metaclass may change the signature.",
    "nothing_to_quote": "The release has no line that could serve as proof.",
    # The releases that may be installed.
    "only_in_other_releases": "The newest release that may be installed lacks it, and another has it.",
    "unsettled_in_other_releases": "Another release that may be installed does not settle it.",
    # Python's modules.
    "older_than_the_stubs": "The project's Python is older than the standard library's stubs describe.",
    "unbuilt_release": "The release has only an sdist, whose build may add anything.",
    "package_makes_modules": "The package makes modules at run time.",
    "undocumented_module": "The standard library may have it, though its stubs do not.",
    "module_made_elsewhere": "Other code puts a module of this name in sys.modules.",
    "standard_module_shim": "A dependency puts its own copy in place of a module that Python dropped.",
    # Python's names.
    "special_name": "Python itself gives objects such names.",
    "listed_in_its_module": "The module makes names at run time, and spells this one.",
    "open_surface": "The module or class is compiled, or answers to any name.",
    "general_class": "The class stands for anything that looks like it.",
    "imported_by_a_stub": "Only a stub's own import leads here.",
    "attribute_of_sys": "Freezers, debuggers and shells put attributes of their own on sys.",
    "left_out_of_a_stub": "A stub may leave it out, though the code has it.",
    "may_be_data": "The object takes attributes from its data.",
    "generated_name": "The module or class generates names, and this may be one.",
    "undeclared_method": "The object may have any attribute, and no other release declares this one.",
    "spelled_behind_a_stub": "The code that the stub describes spells the name.",
    "set_elsewhere": "The library, or a package beside it, assigns the name from outside.",
    "in_a_subclass": "The object may be of a subclass that has it.",
    "owner_replaced": "The library gives that variable another value elsewhere.",
    "class_replaced": "Another package puts a class of its own in this one's place.",
    "unread_plugin": "An import that is named after the library may patch it, and is not pinned.",
    "refused_only_if_set": "The keyword is refused unless its value is None or false.",
    # JavaScript.
    "on_every_object": "Every object, function or bundled module has the name.",
    "types_of_another_release": "The typings may be those of another release.",
    "untyped": "Neither the typings nor the exports say what it has.",
    "defined_in_the_code": "The typings lack it, but the shipped JavaScript may define it.",
    "private_member": "Typings leave out names that start with an underscore.",
    "inherited_from_another_package": "A package that it builds on may define the name.",
    "added_by_a_plugin": "A plug-in or a module augmentation may add the name.",
    "given_to_a_callback": "The object is handed to a callback, and other code may have added to it on the way.",
    "known_only_from_typings": "Only Node's typings tell of it, and they leave things out.",
    "made_by_an_install_script": "The package runs a script when it is installed, which may make the file.",
    "hidden_subpath": "The file is there, but `exports` does not list it.",
    "file_is_there": "The package has a file or a folder of that name.",
    "open_options": "The options may hold any key.",
    "option_in_the_code": "The typings lack the option, but the shipped JavaScript has the word.",
    "unread_option": "Nothing in the release reads the option, which does no harm.",
}

# These are worth a warning as they stand.
WARNED_OF = ("hidden_subpath", "unread_option", "refused_only_if_set")
# With these, typings that are nearly always whole lack the name. A slip of the pen is then worth a warning.
NEARLY_SURE = ("known_only_from_typings", "given_to_a_callback")
# These need their way out: an undeclared method is broken if another release declares it.
MAY_BE_SHOWN = (*WARNED_OF, *NEARLY_SURE, "undeclared_method")
# These leave real doubt. They are worth a warning if an earlier release declared the name.
DOUBTS = (
    "perhaps_guarded decorated listed_in_its_module open_surface may_be_data generated_name undeclared_method "
    "spelled_behind_a_stub set_elsewhere in_a_subclass defined_in_the_code added_by_a_plugin untyped "
    "given_to_a_callback"
).split()
# These would hide a slip of the pen, which is worth a warning too.
HIDING = ("handled", "perhaps_guarded")
# Nothing declares the name, though the code could make it up.
UNDECLARED = ("open_surface", "may_be_data", "generated_name", "undeclared_method", "open_options", "untyped")
