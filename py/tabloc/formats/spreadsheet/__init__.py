"""What Excel's and OpenDocument's spreadsheets have in common. Nothing here knows their XML."""
