<style:style style:name="Bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="Red" style:family="text"><style:text-properties fo:color="#c00000"/></style:style>
<style:style style:name="Unseen" style:family="text"><style:text-properties fo:font-weight="normal" fo:letter-spacing="0.01cm" style:font-size-asian="9pt" fo:language="en" fo:country="US"/></style:style>
<style:style style:name="Hidden" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="Skipped" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<style:style style:name="Shown" style:family="table"><style:table-properties table:display="true" style:writing-mode="lr-tb"/></style:style>
<style:style style:name="Away" style:family="table"><style:table-properties table:display="false"/></style:style>
<style:style style:name="Wide" style:family="table-column"><style:table-column-properties style:column-width="4cm"/></style:style>
