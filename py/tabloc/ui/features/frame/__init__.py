"""The frame around every screen: header, toolbar and languages."""
