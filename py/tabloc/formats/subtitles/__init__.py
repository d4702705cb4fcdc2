"""What SubRip and WebVTT share: sentences that span cues, and spreading a translation over them."""
