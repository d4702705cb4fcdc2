"""Android string resources."""

from tabloc.formats.android.document import AndroidDocument

read = AndroidDocument
