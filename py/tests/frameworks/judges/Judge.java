import java.io.FileInputStream;
import java.io.PrintStream;
import java.text.MessageFormat;
import java.util.Locale;
import java.util.PropertyResourceBundle;

class Judge {
    public static void main(String[] arguments) throws Exception {
        var out = new PrintStream(System.out, false, "UTF-8");
        for (int file = 2; file < arguments.length; file++) {
            var bundle = new PropertyResourceBundle(new FileInputStream(arguments[file].split("=")[1]));
            for (String key : arguments[1].split(",")) {
                for (int n = 0; n < 126; n++) {
                    out.println(new MessageFormat(bundle.getString(key), Locale.ROOT).format(new Object[] {n}));
                }
            }
        }
        out.flush();
    }
}
