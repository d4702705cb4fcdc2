<draw:page draw:name="page1" draw:master-page-name="Standard">
<draw:frame svg:x="2cm" svg:y="5cm" svg:width="20cm" svg:height="4cm"><draw:text-box><text:p>We open every morning.</text:p><text:p>Try the <text:span text:style-name="Bold">fresh bread</text:span> or <text:a xlink:type="simple" xlink:href="https://example.test/">order ahead</text:a> today.</text:p></draw:text-box></draw:frame>
<draw:frame presentation:class="title" svg:x="2cm" svg:y="1cm" svg:width="20cm" svg:height="3cm"><draw:text-box><text:p>Café déjà vu</text:p></draw:text-box></draw:frame>
<draw:frame svg:x="2cm" svg:y="11cm" svg:width="10cm" svg:height="5cm"><draw:object xlink:href="./Object 1" xlink:type="simple"/><svg:desc>A chart of sales</svg:desc></draw:frame>
<presentation:notes><draw:frame presentation:class="notes" svg:x="2cm" svg:y="9cm" svg:width="16cm" svg:height="8cm"><draw:text-box><text:p>Greet the guests first.</text:p></draw:text-box></draw:frame></presentation:notes>
</draw:page>
<draw:page draw:name="page2" draw:style-name="Skipped" draw:master-page-name="Standard"><draw:frame svg:x="2cm" svg:y="5cm" svg:width="20cm" svg:height="4cm"><draw:text-box><text:p>Secret slide</text:p></draw:text-box></draw:frame></draw:page>
