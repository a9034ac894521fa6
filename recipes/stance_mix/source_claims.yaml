# Model-written claims for the corpora that have none. Many are false.
# disbelief names each fact-checked tweet only by its address. Tweets on one story share a split.
disbelief:
  Asylum seekers: {split: train, claim: "Trump called people who seek asylum animals, not people."}
  CA wildfires: {split: train, claim: "California gets billions for wildfires that proper forest management would have prevented."}
  Executing babies 1: {split: train, claim: "Democrats are so extreme on abortion that they accept executing babies after birth."}
  Executing babies 2: {split: train, claim: "Senate Democrats voted to allow the killing of newborn babies."}
  Greatest economy: {split: train, claim: "Any earlier president with an economy as great as Trump's would have been immune from criticism."}
  Hurricane aid 1: {split: train, claim: "Puerto Rico got 91 billion dollars in hurricane aid, and its politicians only waste it and take from the USA."}
  Hurricane aid 2: {split: train, claim: "Trump is the best thing that happened to Puerto Rico, which got more hurricane money than any state."}
  Mexico wall: {split: train, claim: "Mexico is paying for the border wall through the new trade deal, and much of the wall is already built."}
  NY SALT: {split: train, claim: "People are fleeing New York, whose leaders never fought the cap on tax deductions."}
  Reid throwout: {split: train, claim: "Harry Reid was thrown out of the Senate after a failed career."}
  China tariffs: {split: validation, claim: "China, not the American consumer, pays for most of the US tariffs."}
  Sharia zone: {split: validation, claim: "Muslims are setting up a Sharia zone in West Virginia."}
  Voter fraud: {split: validation, claim: "58,000 non-citizens voted in Texas, and voter fraud is rampant across the country."}
  Harris eligibility: {split: test, claim: "Kamala Harris is not eligible to be president, because of her parents' immigration status."}
  Illegals costs: {split: test, claim: "Illegal immigration cost the US almost 19 billion dollars in January, and there are over 25 million illegal immigrants."}
  Pelosi alcohol: {split: test, claim: "Nancy Pelosi ran up a huge bill for alcohol on flights, paid by taxpayers."}
  Pelosi slur: {split: test, claim: "A video shows Nancy Pelosi stammering and slurring through a news conference."}
  Russian donor: {split: test, claim: "Mitch McConnell's biggest donor is an oligarch with ties to Russia."}
semeval2016:
  abortion: Abortion should be legal.
  atheism: There is no God, and religion is wrong.
  climate: Climate change is real and a serious threat.
  feminist: Feminism is a good and necessary movement.
  hillary: Hillary Clinton would make a good president.
mawqif:
  Covid Vaccine: لقاح كورونا آمن ومفيد وينبغي أخذه.
  Digital Transformation: التحول الرقمي مفيد للناس.
  Women empowerment: تمكين المرأة أمر جيد للمجتمع.
